/* Watches a host program's framebuffer, and saves what it shows. */
#ifndef HOST_TOOLS_FRAMEBUFFER_RECORDER_H
#define HOST_TOOLS_FRAMEBUFFER_RECORDER_H

#include "host/control/framebuffer_protocol.h"
#include "host/util/util.h"

/* Returns once the host at the other end of `socket` has ended, however that happens. */
bool host_record_frames(int socket, const char *memory_path, const char *where,
                        char error[SIM_ERROR_BYTES]);

#endif
