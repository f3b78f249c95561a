/* oshrun's command line. */
#ifndef HOST_CMD_OSHRUN_OPTIONS_H
#define HOST_CMD_OSHRUN_OPTIONS_H

#include "host/daemon/request.h"

/*
 * Applies one option; `value` is null if it takes none. On failure `error` says what was wanted,
 * and is shown after the option and its value.
 */
typedef bool host_option_action(struct host_request *request, const char *value,
                                char error[SIM_ERROR_BYTES]);

/* Fills in the request up to its argv. --help and --version print and exit. */
bool host_options_parse(struct host_request *request, char **argv, char error[SIM_ERROR_BYTES]);

#endif
