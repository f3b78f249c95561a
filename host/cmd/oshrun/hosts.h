/* The host lists of other launchers. They may name only this machine. */
#ifndef HOST_CMD_OSHRUN_HOSTS_H
#define HOST_CMD_OSHRUN_HOSTS_H

#include "sim/segment/segment.h"

/* These add the slots that they give to `*slots`. A list is HOST[:SLOTS], with commas between. */
bool host_read_host_list(const char *list, uint64_t *slots, char error[SIM_ERROR_BYTES]);

/* A file has a host on each line, and perhaps :SLOTS or slots=SLOTS after it. */
bool host_read_host_file(const char *path, uint64_t *slots, char error[SIM_ERROR_BYTES]);

#endif
