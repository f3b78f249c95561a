/* A board: a whole chip with its DRAM, whose cores are lent to host programs and to oshrun. */
#ifndef HOST_BOARD_H
#define HOST_BOARD_H

#include <sys/stat.h>

#include "host/control/board_protocol.h"
#include "host/daemon/job.h"
#include "host/daemon/server.h"

enum {
    HOST_STANDARD_FDS = 3
};

struct host_findings;
struct host_group;
struct host_remote_job;
struct host_profile;

/* What the board remembers of a core that a host loaded. It owns the core while that is in use. */
struct host_board_core {
    struct host_core *core;
    struct host_group *group; /* null unless the core is in use */
    char *path;               /* of the program in its memory, or null */
    struct stat file;
    struct sim_workgroup workgroup;
    bool end_handled; /* its end has been reported, or needs no report */
};

/* One client. */
struct host_session {
    struct host_board *board;
    struct host_connection *connection;
    LIST_ENTRY(host_session) link;
    pid_t pid;
    char *name;
    int fds[HOST_STANDARD_FDS];
    bool has_left;
    int stop_status; /* of the first failure that ends the host, even if it is leaving; or 0 */

    /* A host's options, read at its first load. */
    struct host_request options;
    struct host_findings *findings;
    char *notes; /* on those that do not apply, until a workgroup has shown them */

    host_core_mask opened, loaded;
    host_core_mask claimed;                          /* by the request in progress, or by its job */
    struct host_remote_job *remote;                  /* null unless the client is an oshrun */
    void (*abandon)(struct host_remote_job *remote); /* ends that job when its oshrun is gone */

    /* A request that takes time: `step` is called every millisecond, until it has answered. */
    void (*step)(struct host_session *session);
    struct host_message request;
    uint64_t asked_at;
};

struct host_board {
    struct host_mesh mesh;
    struct host_server server;
    struct host_board_core cores[SIM_CHIP_MOST_CORES];
    LIST_HEAD(, host_session) sessions;
    LIST_HEAD(, host_group) groups;
    struct host_connection *only_host; /* of a private board */
    bool is_private, is_closing;
    struct host_profile *profile; /* of the cores that hosts load; may be null */
    char *last_host;              /* its name, for the profile */
    uv_timer_t clock;
    uv_timer_cb advance; /* steps the deferred requests, and closes a board that was shut */
    void (*closed)(struct host_board *board);
};

/* The board closes once it has been shut and all its cores have ended. */
bool host_board_open(struct host_board *board, uv_loop_t *loop, enum sim_chip chip,
                     const char *name, char error[SIM_ERROR_BYTES]);
void host_board_shut(struct host_board *board);

/* Has `advance` called from the loop. */
void host_board_wake(struct host_board *board);

host_core_mask host_board_all_cores(const struct host_board *board);
struct host_board_core *host_board_first_core(struct host_board *board, host_core_mask mask);

/* The cores that other clients than `session` are using. */
host_core_mask host_board_taken(struct host_board *board, const struct host_session *session);

/* Ends what hosts have left on these cores, and says whether all of them are free by now. */
bool host_board_release(struct host_board *board, host_core_mask mask);

/* session.c. These return null or false after they have refused the request. */
struct host_session *host_session_open(struct host_connection *connection,
                                       struct host_message *request, const char *name);
struct host_session *host_session_of(struct host_connection *connection);
bool host_session_claim(struct host_session *session, const char *word);

/* Keeps the request, until host_session_answer. A null `refusal` is a plain "ok". */
void host_session_defer(struct host_session *session, struct host_message *request,
                        void (*step)(struct host_session *session));
void host_session_answer(struct host_session *session, const char *refusal);

/* Reads a host's options, once. `context` is the host's directory, then its environment. */
bool host_session_read_options(struct host_session *session, char *const *context,
                               char error[SIM_ERROR_BYTES]);

/* group.c: the cores of one workgroup of one host, which are shown to the user as a job. */
bool host_group_start_core(struct host_session *session, struct host_board_core *board_core,
                           uint32_t options, char *const *context, char error[SIM_ERROR_BYTES]);
bool host_groups_are_flushed(const struct host_session *session);

/* Ends the session's workgroups that have no core in use, and says whether there are any. */
bool host_groups_end_idle(const struct host_session *session);

/* Those of one session, or of all if it is null. */
void host_groups_end(struct host_board *board, const struct host_session *session, bool hurry);

/* One of the session's jobs, for a finding of its host's; or null. */
struct host_job *host_groups_running_job(const struct host_session *session);

/* Leaves the session's cores running, with their output on the daemon's own. */
void host_groups_disown(struct host_session *session);

/* The commands of load.c, literal.c, race.c, control.c and remote_job.c. */
typedef void host_board_command(struct host_connection *connection, struct host_message *request);
host_board_command host_board_load, host_board_rearm, host_board_attach, host_board_note_open,
    host_board_reset, host_board_halt, host_board_resume, host_board_flush, host_board_leave,
    host_board_submit, host_board_signal, host_board_name_program, host_board_note_literal,
    host_board_note_race, host_board_note_interrupt;

#endif
