/* A mesh and its cores: the segment, and each core's process from its start to its last line. */
#ifndef HOST_MESH_H
#define HOST_MESH_H

#include "host/daemon/console.h"
#include "host/daemon/reaper.h"
#include "host/daemon/relay.h"
#include "sim/segment/segment.h"

enum {
    /* The kernel scans all the holders of a lifeline to add one, so a large mesh has several. */
    HOST_SLOTS_PER_LIFELINE = 256
};

struct host_core;
struct host_fork_server;

/* What a core tells its owner, from the loop. */
struct host_core_events {
    /* It holds at a closed gate, or has asked to abort. */
    void (*notified)(struct host_core *core);
    /* Its process has ended, with core->wait_status. */
    void (*exited)(struct host_core *core);
    /* After host_core_release: nothing of it is left but its window, and it can start again. */
    void (*released)(struct host_core *core);
};

/* What one core is to run. Nothing here need outlive host_core_start but the console. */
struct host_launch {
    const char *path;
    char *const *argv;
    char *const *environment;
    const char *directory; /* null for the daemon's */
    uint32_t pe;
    struct host_console *console;
    bool reads_input, tags_output;
    bool keeps_order; /* of its two streams, where they lead to one file, by having one pipe */
    bool alone;       /* on its console */
    struct host_fork_server *fork_server; /* null if the program is to be executed */
    const struct host_core_events *events;
    struct host_job *job;
    void *owner;
};

struct host_core {
    struct host_mesh *mesh;
    uint32_t slot, pe;
    struct sim_core *shared;
    const struct host_core_events *events;
    struct host_job *job;
    void *owner; /* null while the core is free */

    struct host_child child; /* may be a wrapper: see host_core_pid */
    pid_t group;             /* 0 once it is known to be empty */
    pid_t first_pid;         /* the child's, which stays when it has ended */
    int wait_status;
    bool has_notified; /* which, unlike its state in the segment, nobody can overwrite */
    struct host_relay *relays[HOST_STREAMS];

    bool releasing, asked_to_quit;
    bool forced;               /* is to be killed even while a debugger has it */
    uint64_t quit_at, kill_at; /* in the loop's milliseconds */
};

struct host_mesh {
    uv_loop_t *loop;
    struct sim_segment segment;
    struct host_core *cores; /* by slot */
    uint32_t slots;
    LIST_HEAD(, host_job) jobs; /* kept by the jobs themselves */
    struct host_reaper reaper;
    int notify[2], null_fd;
    int (*lifelines)[2];
    size_t lifeline_count;
    uv_poll_t notices;
    uv_timer_t sweeper;
    uint64_t last_exit_at;
};

bool host_mesh_open(struct host_mesh *mesh, uv_loop_t *loop, const struct sim_plan *plan,
                    char error[SIM_ERROR_BYTES]);

/* Every core must be free. The loop must run once more before the structure goes. */
void host_mesh_close(struct host_mesh *mesh);

/*
 * Starts the process of a free core that sim_core_prepare has readied. Returns 0, or else the exit
 * status for the failure, with the cause in `error`. Either way the core is the owner's until it
 * is released. With a fork server, host_mesh_adopt_forked must follow before the loop runs again.
 */
int host_core_start(struct host_core *core, const struct host_launch *launch,
                    char error[SIM_ERROR_BYTES]);

/* Waits for the processes that the server was asked for. A core that gets none can start again. */
void host_mesh_adopt_forked(struct host_mesh *mesh, struct host_fork_server *server);

bool host_core_is_alive(const struct host_core *core);

/* The live process that attached to the core, which may be behind a wrapper; or 0. */
pid_t host_core_pid(const struct host_core *core);

/* Signals the core's process, its wrappers and its children. */
void host_core_signal(struct host_core *core, int number);

/* The same, but a program that would die of the signal flushes its streams first. */
void host_core_interrupt(struct host_core *core, int number);

/*
 * Leaves the process `grace_ms` to end by itself, has it flush and quit, and kills what is left
 * then, unless a debugger has it. A later call can only hasten this.
 */
void host_core_release(struct host_core *core, uint64_t grace_ms);

/* For core_start.c: the process was reaped or a relay closed, so a release may be able to go on. */
void host_core_review(struct host_core *core);

#endif
