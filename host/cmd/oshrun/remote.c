/* oshrun's side of a job on a standing board: it passes on signals, and waits for the status. */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>
#include <uv.h>

#include "host/cmd/oshrun/oshrun.h"
#include "host/control/board_client.h"
#include "host/control/board_protocol.h"
#include "host/control/client.h"

enum {
    LOOK_MS = 500,
    BOARD_PATIENCE_MS = 4000, /* longer than a board spends on a report */
    NS_PER_MS = 1000000,
};

static void send_request(int socket, const struct host_request *request)
{
    struct host_draft draft = host_draft_new("submit");
    host_draft_add_path(&draft, request->path);
    host_draft_add_directory(&draft);
    host_draft_add_number(&draft, request->given_count);
    host_draft_add_number(&draft, host_count_words(request->argv));
    for (size_t i = 0; i < request->given_count; i++)
        host_draft_add(&draft, request->given[i]);
    host_draft_add_words(&draft, request->argv);
    host_draft_add_words(&draft, environ);
    host_draft_add_standard_descriptors(&draft);
    host_draft_send(&draft, socket); /* if this fails, what comes back says why */
}

static void send_signal(int socket, uint32_t number)
{
    struct host_draft draft = host_draft_new("signal");
    host_draft_add_number(&draft, number);
    host_draft_send(&draft, socket);
}

static int catch_signals(void)
{
    static const int passed[] = {SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGUSR1, SIGUSR2, SIGTSTP};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof passed / sizeof *passed; i++) {
        struct sigaction before;
        sigaction(passed[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || (passed[i] != SIGHUP && passed[i] != SIGTSTP))
            sigaddset(&set, passed[i]);
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC);
}

/* Returns the signal if it asks for the end of the job, or else 0. */
static int pass_signal(int socket, int signals)
{
    struct signalfd_siginfo caught;
    if (read(signals, &caught, sizeof caught) != sizeof caught)
        return 0;
    const uint32_t number = caught.ssi_signo;
    if (number != SIGTSTP) {
        send_signal(socket, number);
        return number == SIGUSR1 || number == SIGUSR2 ? 0 : (int)number;
    }
    send_signal(socket, SIGSTOP);
    raise(SIGSTOP);
    send_signal(socket, SIGCONT);
    return 0;
}

static bool board_answers(const char *board)
{
    char error[SIM_ERROR_BYTES];
    int socket = host_client_connect(board, BOARD_PATIENCE_MS, error);
    if (socket < 0)
        return errno != EAGAIN; /* its socket may have been removed, which proves nothing */
    struct host_draft request = host_draft_new("jobs");
    const bool answered = host_client_call(socket, &request, NULL, error);
    host_close(&socket);
    return answered;
}

/*
 * The board ends the job, which may rightly take long, as for a slow reader. But a board that is
 * stopped never will, so once the end is due, it must keep answering. Returns 0 when a reply has
 * come, or else the status with which to give up.
 */
static int await_reply(int socket, int signals, const char *board, uint64_t timeout_ms)
{
    struct pollfd watched[] = {{.fd = socket, .events = POLLIN}, {.fd = signals, .events = POLLIN}};
    const uint64_t started = uv_hrtime();
    for (int due = 0;;) {
        const int ready = poll(watched, 2, due || timeout_ms ? LOOK_MS : -1);
        if (ready > 0 && watched[0].revents)
            return 0;
        const int number = ready > 0 ? pass_signal(socket, signals) : 0;
        if (!due && number)
            due = 128 + number;
        if (!due && timeout_ms && (uv_hrtime() - started) / NS_PER_MS >= timeout_ms)
            due = SIM_EXIT_TIMEOUT;
        if (due && ready == 0 && !board_answers(board) && poll(watched, 1, 0) == 0)
            return due;
    }
}

static bool receive_status(int socket, uint64_t *status, char error[SIM_ERROR_BYTES])
{
    struct host_message reply;
    const bool done =
        host_client_receive(socket, &reply, error) &&
        ((reply.count == 2 && host_parse_number(reply.words[1], 0, UINT8_MAX, status)) ||
         sim_error(error, "the board's reply has no status"));
    host_message_free(&reply);
    return done;
}

int host_run_on_board(const struct host_request *request, const char *board)
{
    char error[SIM_ERROR_BYTES];
    if (request->app_count > 1) {
        host_complain(
            "a job of several programs needs a mesh of its own: unset " HOST_BOARD_VARIABLE);
        return SIM_EXIT_FAILURE;
    }
    int socket = host_board_connect(board, error);
    if (socket < 0) {
        host_complain("%s", error);
        return SIM_EXIT_FAILURE;
    }
    send_request(socket, request); /* may block, so until it is done, signals keep their effect */
    int signals = catch_signals();
    uint64_t status = (uint64_t)await_reply(socket, signals, board, request->timeout_ms);
    if (status) {
        host_complain("%sboard %s does not answer; it may be suspended, and will end the job when "
                      "it resumes",
                      status == SIM_EXIT_TIMEOUT ? "timeout: " : "", board);
    } else if (!receive_status(socket, &status, error)) {
        host_complain("%s", error);
        status = SIM_EXIT_FAILURE;
    }
    host_close(&signals);
    host_close(&socket);
    return (int)status;
}
