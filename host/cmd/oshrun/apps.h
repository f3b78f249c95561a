/* The request's list of programs, as oshrun builds it. */
#ifndef HOST_CMD_OSHRUN_APPS_H
#define HOST_CMD_OSHRUN_APPS_H

#include "host/daemon/request.h"

/* Begins another. The request's -np and --wdir are then this program's, and start unset. */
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

#endif
