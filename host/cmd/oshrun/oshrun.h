/* What the parts of oshrun ask of each other. */
#ifndef HOST_CMD_OSHRUN_OSHRUN_H
#define HOST_CMD_OSHRUN_OSHRUN_H

#include "host/daemon/options.h"
#include "host/daemon/request.h"
#include "sim/segment/segment.h"

/*
 * command_line.c. Fills in the request from EPIMESH_OPTIONS and its `command`, and finds its
 * programs. Returns 0, or else the exit status, with the cause in `error`.
 */
int host_command_line_read(struct host_request *request, char error[SIM_ERROR_BYTES]);

/* apps.c. Begins another program. The request's -np and --wdir are then its, and start unset. */
void host_apps_add(struct host_request *request);

/* Sets a variable for one program alone. NAME without =VALUE changes nothing. */
void host_app_set(struct host_app *app, const char *setting);

/* Gives the last program its words. */
void host_apps_complete(struct host_request *request, char **words, size_t count);

/* Finds their files, and adds up their PEs. Returns 0, or the exit status with its cause. */
int host_apps_settle(struct host_request *request, char error[SIM_ERROR_BYTES]);

/* Once oshrun's own environment is final: gives each program that, with its own settings. */
void host_apps_inherit(struct host_request *request);

void host_apps_free(struct host_request *request);

/* own_options.c */
const struct host_option *host_own_option_find(const char *word);

/*
 * Sets NAME=VALUE; a bare NAME changes nothing. The cores get oshrun's own environment, where the
 * daemon also reads the heap's size.
 */
void host_export(const char *setting);

/* hosts.c. These add the hosts' slots to `*slots`. A list is HOST[:SLOTS], with commas between. */
bool host_read_host_list(const char *list, uint64_t *slots, char error[SIM_ERROR_BYTES]);

/* A file has a host on each line, and perhaps :SLOTS or slots=SLOTS after it. */
bool host_read_host_file(const char *path, uint64_t *slots, char error[SIM_ERROR_BYTES]);

/* remote.c. Returns the job's status. */
int host_run_on_board(const struct host_request *request, const char *board);

#endif
