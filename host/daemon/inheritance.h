/* Options that pass through the environment: to oshrun, and to cores that no oshrun starts. */
#ifndef HOST_DAEMON_INHERITANCE_H
#define HOST_DAEMON_INHERITANCE_H

#include <stdio.h>
#include <wordexp.h>

#include "host/daemon/request.h"

/* Splits the value of an environment variable as a shell would. On success, call wordfree. */
bool host_options_split(const char *text, wordexp_t *words, char error[SIM_ERROR_BYTES]);

/*
 * For cores that no oshrun starts: reads the options in `text`, and applies those that can do
 * without one. For each of the others it writes a warning to `notes`, which ends with `where`.
 */
bool host_options_inherit(struct host_request *request, const char *text, const char *where,
                          FILE *notes, char error[SIM_ERROR_BYTES]);

/* Sets HOST_OPTIONS_VARIABLE, since the program that oshrun starts may be a host. */
void host_options_export(const struct host_request *request);

#endif
