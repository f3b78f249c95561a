/* epimesh daemon: a standing board, or one host program's private board or frame recorder. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/board/board.h"
#include "host/cmd/epimesh/commands.h"
#include "host/tools/framebuffer/recorder.h"

#define CHIP_OPTION "--chip="

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

enum {
    ENDING_SIGNALS = sizeof ending_signals / sizeof *ending_signals
};

struct daemon {
    struct host_board board;
    uv_loop_t loop;
    uv_signal_t signals[ENDING_SIGNALS];
    enum sim_chip chip;
    const char *name;
    const char *frames; /* null unless it is a recorder */
};

static bool parse(struct daemon *daemon, char **words, char error[SIM_ERROR_BYTES])
{
    for (; *words; words++)
        if (strncmp(*words, CHIP_OPTION, strlen(CHIP_OPTION)) == 0 ||
            (strcmp(*words, "--chip") == 0 && words[1])) {
            const char *const chip = strchr(*words, '=') ? *words + strlen(CHIP_OPTION) : *++words;
            daemon->chip = sim_chip_named(chip);
            if (daemon->chip == SIM_CHIP_NONE)
                return sim_error(error, "--chip=%s: the chips are e16 and e64", chip);
        } else if (strcmp(*words, HOST_PRIVATE_OPTION) == 0) {
            daemon->board.is_private = true;
        } else if (daemon->board.is_private &&
                   strncmp(*words, HOST_FRAMES_OPTION, strlen(HOST_FRAMES_OPTION)) == 0) {
            daemon->frames = *words + strlen(HOST_FRAMES_OPTION);
        } else if (**words == '-' || daemon->name) {
            return sim_error(error, "usage: epimesh daemon [--chip=e16|e64] [NAME]");
        } else {
            daemon->name = *words;
        }
    if (!daemon->name)
        daemon->name = getenv(HOST_BOARD_VARIABLE);
    if (!daemon->name || !*daemon->name)
        daemon->name = "default";
    if (!daemon->board.is_private && !daemon->name[strspn(daemon->name, "0123456789")])
        return sim_error(error, "%s cannot be a board's name: numbers name jobs", daemon->name);
    return true;
}

/* Detaches from the host program, whose wait() must not find us, nor its Ctrl-C reach us. */
static bool detach_from_host(char error[SIM_ERROR_BYTES])
{
    if (!host_peer_is_owner(HOST_PRIVATE_FD))
        return sim_error(error, HOST_PRIVATE_OPTION " is for e_init alone");
    closefrom(HOST_PRIVATE_FD + 1);
    fcntl(HOST_PRIVATE_FD, F_SETFD, FD_CLOEXEC);
    const pid_t pid = fork();
    if (pid > 0)
        _exit(0);
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    return pid == 0 || sim_error(error, "cannot start another process (see ulimit -u)");
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    host_board_shut(handle->data);
}

static void on_closed(struct host_board *board)
{
    struct daemon *daemon = (struct daemon *)board;
    for (size_t i = 0; i < ENDING_SIGNALS; i++)
        uv_close((uv_handle_t *)&daemon->signals[i], NULL);
}

static void watch_signals(struct daemon *daemon)
{
    for (size_t i = 0; i < ENDING_SIGNALS; i++) {
        uv_signal_init(&daemon->loop, &daemon->signals[i]);
        daemon->signals[i].data = &daemon->board;
        struct sigaction before;
        sigaction(ending_signals[i], NULL, &before);
        if (ending_signals[i] != SIGHUP || before.sa_handler != SIG_IGN) /* as under nohup */
            uv_signal_start(&daemon->signals[i], on_signal, ending_signals[i]);
    }
    daemon->board.closed = on_closed;
}

/* The host died before its first request. */
static void on_host_closed(struct host_connection *connection)
{
    host_board_shut(connection->server->owner);
}

static void await_clients(struct daemon *daemon)
{
    struct host_board *board = &daemon->board;
    if (!board->is_private) {
        printf("board %s is ready, with an %s chip: use it with " HOST_BOARD_VARIABLE "=%s\n",
               daemon->name, sim_chip_name(daemon->chip), daemon->name);
        fflush(stdout);
        return;
    }
    board->only_host = host_server_adopt(&board->server, HOST_PRIVATE_FD);
    if (board->only_host)
        board->only_host->closed = on_host_closed;
    else
        host_board_shut(board);
}

bool host_daemon(struct host_inventory *inventory, char **words, char error[SIM_ERROR_BYTES])
{
    (void)inventory;
    struct daemon daemon = {.chip = SIM_CHIP_E16};
    if (!parse(&daemon, words, error) || (daemon.board.is_private && !detach_from_host(error)))
        return false;
    if (daemon.frames)
        return host_record_frames(HOST_PRIVATE_FD, daemon.name, daemon.frames, error);
    const int failure = uv_loop_init(&daemon.loop);
    if (failure)
        return sim_error(error, "cannot start the daemon: %s", uv_strerror(failure));
    const bool opened =
        host_board_open(&daemon.board, &daemon.loop, daemon.chip, daemon.name, error);
    if (opened) {
        watch_signals(&daemon);
        await_clients(&daemon);
    }
    uv_run(&daemon.loop, UV_RUN_DEFAULT);
    uv_loop_close(&daemon.loop);
    return opened;
}
