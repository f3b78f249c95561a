#include "sim/pe/fork_server.h"

#include <link.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "sim/memory/globals.h"
#include "sim/pe/hooks.h"
#include "sim/segment/fork_request.h"
#include "sim/segment/launch.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"

enum {
    AT_RANDOM_BYTES = 16
};

struct server {
    int socket, lifeline;
    char **variables; /* the three entries of environ that SIM_FORK_VARIABLE describes */
    size_t variables_bytes;
    void *random_bytes; /* that the kernel gives each new program */
    /* What the C library has told the kernel of its thread, and fork would tell it again. */
    pid_t *thread_id;
    void *robust_list;
    size_t robust_list_bytes;
};

static bool has_name(const char *entry, const char *name_and_sign)
{
    return strncmp(entry, name_and_sign, strlen(name_and_sign)) == 0;
}

static char *after(char *string)
{
    return string + strlen(string) + 1;
}

/* Empties the variable, so that no program which this one runs takes the offer for its own. */
static bool take_offer(struct server *server)
{
    char **entry = environ;
    while (*entry && !has_name(*entry, SIM_FORK_VARIABLE "="))
        entry++;
    char *const value = *entry ? *entry + strlen(SIM_FORK_VARIABLE "=") : NULL;
    if (!value || !*value)
        return false;
    char *comma = NULL;
    server->socket = (int)strtol(value, &comma, 10);
    server->lifeline = (int)strtol(comma + (*comma == ','), NULL, 10);
    if (entry - environ >= 2 && has_name(entry[-2], SIM_LAUNCH_VARIABLE "=") &&
        after(entry[-2]) == entry[-1] && after(entry[-1]) == entry[0]) {
        server->variables = entry - 2;
        server->variables_bytes = (size_t)(after(*entry) - entry[-2]);
    }
    memset(value, 0, strlen(value));
    return true;
}

/* The daemon has looked at the executable, but not at what is preloaded. */
static int is_unknown_library(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    return *library->dlpi_name && !sim_library_can_be_forked(library->dlpi_name);
}

/* With -pg, the loader has started gprof's timer by now, and a child would not inherit it. */
static bool is_profiled(void)
{
    struct itimerval timer;
    return getitimer(ITIMER_PROF, &timer) == 0 && timerisset(&timer.it_interval);
}

/* An audit library's constructor, or a resolver in the program, may have started a thread. */
static bool has_one_thread(void)
{
    return sim_proc_status(SIM_PROC_SELF).threads == 1;
}

static bool can_fork(struct server *server)
{
    return server->variables && !dl_iterate_phdr(is_unknown_library, NULL) && !is_profiled() &&
           has_one_thread() && prctl(PR_GET_TID_ADDRESS, &server->thread_id) == 0 &&
           server->thread_id && *server->thread_id == getpid() &&
           syscall(SYS_get_robust_list, 0, &server->robust_list, &server->robust_list_bytes) == 0;
}

/* As fork, but the child is the daemon's, like a process that the daemon has started itself. */
static pid_t fork_sibling(const struct server *server)
{
    const pid_t pid = (pid_t)syscall(SYS_clone, CLONE_PARENT | SIGCHLD, NULL, NULL, NULL, NULL);
    if (pid == 0) {
        *server->thread_id = (pid_t)syscall(SYS_set_tid_address, server->thread_id);
        syscall(SYS_set_robust_list, server->robust_list, server->robust_list_bytes);
    }
    return pid;
}

/* In place, so that main's third argument and /proc/PID/environ have them too. */
static void rewrite_variables(const struct server *server, const struct sim_fork_request *request)
{
    char **const entries = server->variables;
    memcpy(entries[0], request->variables,
           size_min(server->variables_bytes, sizeof request->variables));
    entries[1] = after(entries[0]);
    entries[2] = after(entries[1]);
}

static void close_descriptors(const struct sim_fork_request *request)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        close(request->descriptors.stdio[fd]);
    close(request->descriptors.lifeline);
}

/* If the daemon has stopped waiting, the answer fails: it has started another process instead. */
static void become_pe(const struct server *server, const struct sim_fork_request *request)
{
    const struct sim_fork_answer answer = {request->slot, *server->thread_id};
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(request->descriptors.stdio[fd], fd);
    dup2(request->descriptors.lifeline, server->lifeline);
    sim_core_isolate(server->lifeline);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (send(server->socket, &answer, sizeof answer, MSG_NOSIGNAL) != sizeof answer)
        _exit(SIM_EXIT_FAILURE);
    close_descriptors(request);
    rewrite_variables(server, request);
    syscall(SYS_getrandom, server->random_bytes, AT_RANDOM_BYTES, GRND_NONBLOCK);
}

bool sim_fork_server_run(uint32_t *slot)
{
    struct server server = {.random_bytes = (void *)getauxval(AT_RANDOM)};
    if (!take_offer(&server))
        return false;
    struct sim_fork_request request;
    pid_t child = can_fork(&server) ? 1 : -1;
    /* The tools allocate, and a program's own malloc must start in each PE. */
    if (child > 0 && !sim_globals_contain((const void *)malloc))
        sim_hooks_before_forks();
    while (child > 0 && sim_fork_request_receive(server.socket, &request)) {
        child = fork_sibling(&server);
        if (child == 0)
            become_pe(&server, &request);
        else
            close_descriptors(&request);
    }
    close(server.socket);
    if (child == 0)
        *slot = request.slot;
    return child == 0;
}
