/* A job: one program on a workgroup of a mesh, from its start to its exit status. */
#ifndef HOST_JOB_H
#define HOST_JOB_H

#include <stdio.h>

#include "host/daemon/fork_server.h"
#include "host/daemon/mesh.h"
#include "host/daemon/request.h"

enum {
    HOST_TICK_MS = 100
};

enum host_job_phase {
    HOST_JOB_RUNNING,
    HOST_JOB_INTERRUPTED, /* a signal was passed on, and the cores have a moment to act on it */
    HOST_JOB_ENDING,      /* the status is settled */
    HOST_JOB_DRAINING,    /* no process is left, but some output is */
    HOST_JOB_DONE,
};

struct host_job {
    struct host_mesh *mesh;
    const struct host_request *request;
    uint32_t number; /* what the user calls it: the pid of its oshrun */
    LIST_ENTRY(host_job) link;
    struct sim_workgroup workgroup;
    struct host_console console;
    enum host_job_phase phase;
    int status;
    FILE *report; /* shown on standard error after the cores' own output */

    /* Its cores are a host program's, which starts them one by one, or leaves some empty. */
    bool is_hosted;
    pid_t host; /* that program, while it is there */
    /* Nonzero while a host program or a debugger may act on the cores. */
    unsigned external_writers;
    /* Nonzero keeps the job from being done, for a tool's child process. See host_job_review. */
    unsigned holds;
    /* Such a child has the terminal, and Ctrl-C and Ctrl-Z are meant for it. */
    bool lends_terminal;
    /* See host_job_hurry. */
    bool impatient;

    void (*ending)(struct host_job *job); /* may be null */
    void (*done)(struct host_job *job);
    void *owner;

    /* The rest is private. */
    uint32_t started, alive, unreleased;
    uv_idle_t starter;
    struct host_fork_server fork_server;
    uv_timer_t ticker;
    unsigned open_handles;
    struct host_core *spared;
    int interruption;
    uint64_t interrupted_at;
    uint64_t progress;
    unsigned idle_ticks;        /* since the reader last made any */
    uint64_t used_ms, timed_at; /* for --timeout */
    bool output_failed;
    char *report_text;
    size_t report_size, report_shown;
    void **tool_states;
};

/*
 * Makes a job of a planned request. The request and the three standard descriptors must last until
 * `done`, which comes from the loop, whatever went wrong; the structure may then be freed.
 */
void host_job_open(struct host_job *job, struct host_mesh *mesh, const struct host_request *request,
                   const int fds[3], void (*done)(struct host_job *job), void *owner);

/* Runs it on its free workgroup. An owner that starts the cores itself raises `holds` instead. */
void host_job_start(struct host_job *job);

struct host_core *host_job_core(const struct host_job *job, uint32_t pe);

/* Ends its cores. `spared` may be null; it gets time to run its exit handlers. */
void host_job_release(struct host_job *job, const struct host_core *spared);

/* Ends the job with this status, unless an earlier cause has. */
void host_job_end(struct host_job *job, int status);

/* The same, with "epimesh: " and one line in the report. */
void host_job_fail(struct host_job *job, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* From now on, ending the job does not wait for exit handlers, a debugger or a stuck reader. */
void host_job_hurry(struct host_job *job);

/* Shows the report so far without waiting for the end. */
void host_job_show_report(struct host_job *job);

/* Passes on a signal that asks for the end. Cores that outlast a moment's grace are ended. */
void host_job_interrupt(struct host_job *job, int number);

/* Passes on SIGSTOP, SIGCONT, SIGUSR1 or SIGUSR2. */
void host_job_signal(const struct host_job *job, int number);

/* Moves an ending job on, if nothing holds it any more. */
void host_job_review(struct host_job *job);

/* Writes in the report that the user has interrupted the job, and where its cores are. */
void host_job_describe_interruption(struct host_job *job);

/* These write in the report why a core aborted, how it ended, and where any core file went. */
void host_job_describe_abort(struct host_job *job, struct host_core *core);
void host_job_describe_exit(struct host_job *job, struct host_core *core);
void host_job_describe_core_file(struct host_job *job, const struct host_core *core);

/* Each ends the job if it finds cause: a core that aborted, this exit, a failed write, the time. */
void host_job_handle_abort(struct host_job *job);
void host_job_handle_exit(struct host_job *job, struct host_core *core);
void host_job_handle_output(struct host_job *job);
void host_job_check_timeout(struct host_job *job);

/* Ends the job if a stray write has hit the words by which its cores and the daemon talk. */
void host_job_check_cores(struct host_job *job);

/* Shows the unfinished lines that somebody is waiting to see. */
void host_job_show_prompts(struct host_job *job);

#endif
