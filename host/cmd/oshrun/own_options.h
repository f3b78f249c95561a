/* The options that act on oshrun itself, and are no part of the job. */
#ifndef HOST_CMD_OSHRUN_OWN_OPTIONS_H
#define HOST_CMD_OSHRUN_OWN_OPTIONS_H

#include "host/daemon/options.h"

const struct host_option *host_own_option_find(const char *word);

/*
 * Sets NAME=VALUE; a bare NAME changes nothing. The cores get oshrun's own environment, where the
 * daemon also reads the heap's size.
 */
void host_export(const char *setting);

#endif
