/* The link to a board's daemon: a standing one, or one that is started for this process. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/control/board_client.h"
#include "host/control/client.h"
#include "host/sdk/hal/framebuffer.h"
#include "host/sdk/hal/seed.h"
#include "sim/segment/mapping.h"
#include "sim/segment/trace_lock.h"

struct hal_board hal_board;

/* Weak, as the eSDK's is in a shared library: a program may have a global of this name. */
__attribute__((weak)) e_platform_t e_platform;

static pthread_mutex_t link_lock = PTHREAD_MUTEX_INITIALIZER;
static int link_socket = -1;
static pid_t link_owner;
static bool is_private;
static struct stat link_file, segment_file;

void hal_forget_if_closed(int *fd, const struct stat *file)
{
    struct stat now;
    if (fstat(*fd, &now) != 0 || now.st_dev != file->st_dev || now.st_ino != file->st_ino)
        *fd = -1;
}

int hal_segment_descriptor(void)
{
    if (!hal_board.segment.header)
        return -1;
    hal_forget_if_closed(&hal_board.segment.fd, &segment_file);
    return hal_board.segment.fd;
}

static bool is_linked(void)
{
    hal_forget_if_closed(&link_socket, &link_file);
    hal_segment_descriptor(); /* so that closing the segment closes no file of the program's */
    return link_socket >= 0;
}

bool hal_is_initialized(const char *caller)
{
    if (!e_platform.initialized || !hal_board.segment.header)
        hal_fail(caller, "the platform is not initialized: call e_init first");
    return e_platform.initialized && hal_board.segment.header;
}

static int spawn_daemon(const char *option, const char *name, int socket, pid_t *pid)
{
    char words[][SIM_NAME_BYTES] = {"epimesh", "daemon", HOST_PRIVATE_OPTION};
    char *argv[] = {words[0], words[1], words[2], (char *)option, (char *)name, NULL};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, HOST_PRIVATE_FD);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    /* An installation that was moved is found by the search path. */
    const char *path = access(hal_daemon_path, X_OK) == 0 ? hal_daemon_path : words[0];
    const int failure = posix_spawnp(pid, path, &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int hal_start_daemon(int type, const char *option, const char *name, char error[SIM_ERROR_BYTES])
{
    int ends[2];
    if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) < 0) {
        sim_error(error, "cannot make a socket: %s", strerror(errno));
        return -1;
    }
    pid_t pid = 0;
    const int failure = spawn_daemon(option, name, ends[1], &pid);
    close(ends[1]);
    if (failure) {
        sim_error(error, "cannot start %s, or epimesh from PATH: %s", hal_daemon_path,
                  strerror(failure));
        host_close(&ends[0]);
    }
    /* This child forks the daemon and exits at once. */
    while (!failure && waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    return ends[0];
}

static int start_private_board(enum sim_chip chip, char error[SIM_ERROR_BYTES])
{
    char option[SIM_NAME_BYTES], name[SIM_NAME_BYTES];
    snprintf(option, sizeof option, "--chip=%s", sim_chip_name(chip));
    snprintf(name, sizeof name, "%d", (int)getpid());
    return hal_start_daemon(SOCK_STREAM, option, name, error);
}

static void unmap_board(void)
{
    for (size_t index = 0; index < SIM_CHIP_MOST_CORES; index++)
        if (hal_board.windows[index])
            sim_mapping_close(hal_board.windows[index], SIM_WINDOW_BYTES);
    if (hal_board.dram)
        sim_mapping_close(hal_board.dram, SIM_DRAM_BYTES);
    if (hal_board.segment.header)
        sim_segment_close(&hal_board.segment);
    hal_board = (struct hal_board){0};
}

static bool map_memory(char error[SIM_ERROR_BYTES])
{
    const struct sim_segment *segment = &hal_board.segment;
    const struct sim_header *header = segment->header;
    hal_board.dram = sim_segment_map_area(segment, SIM_AREA_DRAM);
    bool mapped = hal_board.dram != NULL;
    for (host_core_mask rest = host_mask_of_rectangle(0, header->rows, header->cols);
         rest && mapped; rest &= rest - 1) {
        const uint32_t slot = host_first_slot(rest);
        void *window =
            sim_mapping_open(segment->fd, sim_window_at(header, slot), SIM_WINDOW_BYTES, 0);
        mapped = window != NULL;
        hal_board.windows[host_index_of_slot(slot)] = window;
    }
    return mapped ||
           sim_error(error, "cannot map the board's memory: %s (see ulimit -v)", strerror(errno));
}

static bool attach(char error[SIM_ERROR_BYTES])
{
    struct host_draft request = host_draft_new("host");
    struct host_message reply;
    host_draft_add(&request, program_invocation_name);
    host_draft_add_standard_descriptors(&request);
    if (!host_client_call(link_socket, &request, &reply, error))
        return false;
    const bool opened =
        sim_segment_open(&hal_board.segment, reply.fd_count ? reply.fds[0] : -1, error);
    if (opened)
        reply.fds[0] = -1;
    host_message_free(&reply);
    fstat(link_socket, &link_file);
    /* Under Yama only an ancestor may see whether this process polls, and the daemon is none. */
    prctl(PR_SET_PTRACER, opened ? hal_board.segment.header->creator : 0, 0, 0, 0);
    sim_trace_lock_take_at_exit(hal_segment_descriptor);
    return opened && fstat(hal_board.segment.fd, &segment_file) == 0 && map_memory(error);
}

/* Returns the status that findings give the host. A private board first ends its cores. */
static int leave(void)
{
    struct host_draft request = host_draft_new("leave");
    struct host_message reply;
    char error[SIM_ERROR_BYTES];
    uint64_t status = 0;
    if (host_client_call(link_socket, &request, &reply, error)) {
        if (reply.count != 2 || !host_parse_number(reply.words[1], 0, UINT8_MAX, &status))
            status = 0;
        host_message_free(&reply);
    }
    host_close(&link_socket);
    return (int)status;
}

/* Last, after the program's own exit handlers. */
__attribute__((destructor(101))) static void leave_at_exit(void)
{
    sim_token_enter(); /* for good: no core runs after its host */
    if (!is_linked() || link_owner != getpid() || pthread_mutex_trylock(&link_lock) != 0)
        return;
    fflush(stdout); /* a debugger on a core may keep us waiting */
    const int status = leave();
    pthread_mutex_unlock(&link_lock);
    if (status) {
        fflush(NULL);
        _exit(status);
    }
}

static bool link_is_reusable(enum sim_chip chip)
{
    if (!is_linked() || (link_owner != getpid() && !is_private))
        return false;
    return !is_private || e_platform.initialized ||
           chip == sim_chip_of_mesh(hal_board.segment.header);
}

bool hal_link_open(enum sim_chip chip, char error[SIM_ERROR_BYTES])
{
    if (link_is_reusable(chip))
        return true;
    if (hal_is_seeded())
        return sim_error(error,
                         "under --seed a host keeps to the board and chip that it first had");
    if (link_socket >= 0 && link_owner == getpid())
        leave();
    host_close(&link_socket);
    unmap_board();

    host_fill_standard_descriptors();
    const char *name = host_board_name();
    is_private = !name;
    link_owner = getpid();
    link_socket = name ? host_board_connect(name, error) : start_private_board(chip, error);
    if (link_socket >= 0 && attach(error))
        return true;
    host_close(&link_socket);
    unmap_board();
    return false;
}

int hal_ask(const char *caller, struct host_draft *request)
{
    char error[SIM_ERROR_BYTES] = "there is no board: call e_init first";
    const bool has_turn = sim_token_enter();
    pthread_mutex_lock(&link_lock);
    if (!is_linked() && hal_board.segment.header)
        sim_error(error, "the program has closed the descriptor that links it to the board");
    const bool done = link_socket >= 0 && host_client_call(link_socket, request, NULL, error);
    pthread_mutex_unlock(&link_lock);
    if (has_turn)
        sim_token_leave();
    host_bytes_free(&request->bytes);
    return done ? E_OK : hal_fail(caller, "%s", error);
}

int hal_tell(const char *caller, const char *command)
{
    struct host_draft request = host_draft_new(command);
    return hal_ask(caller, &request);
}

static struct host_draft interruption; /* made beforehand, since a handler must not allocate */

/* The host stays until the board has answered, or the shell's prompt would come first. */
static void on_interrupt(int number)
{
    enum {
        PATIENCE_MS = 5000
    };
    if (link_owner == getpid() && is_linked() &&
        send(link_socket, interruption.bytes.data, interruption.bytes.size, MSG_NOSIGNAL) > 0)
        poll(&(struct pollfd){.fd = link_socket, .events = POLLIN}, 1, PATIENCE_MS);
    signal(number, SIG_DFL);
    raise(number);
}

void hal_link_report_interrupts(void)
{
    struct sigaction before;
    pthread_mutex_lock(&link_lock);
    if (!interruption.bytes.size && sigaction(SIGINT, NULL, &before) == 0 &&
        before.sa_handler == SIG_DFL) {
        host_draft_add(&interruption, "interrupted");
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
    }
    pthread_mutex_unlock(&link_lock);
}

int hal_ask_about(const char *caller, const char *command, host_core_mask mask)
{
    struct host_draft request = host_draft_new(command);
    host_draft_add_number(&request, mask);
    return hal_ask(caller, &request);
}

void hal_draft_add_context(struct host_draft *request)
{
    host_draft_add_directory(request);
    hal_draft_add_framebuffer(request);
    host_draft_add_words(request, environ);
}
