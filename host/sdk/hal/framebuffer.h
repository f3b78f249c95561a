/*
 * The host's /dev/fb0. Its memory is a file of fixed size, so reads, writes, seeks and mappings are
 * the kernel's own. Cores map the same file at its physical address, and a daemon saves its frames.
 */
#ifndef HOST_SDK_HAL_FRAMEBUFFER_H
#define HOST_SDK_HAL_FRAMEBUFFER_H

#include "host/sdk/hal/hal.h"

/* As open and ioctl: they return -1 and set errno. */
int hal_framebuffer_open(int flags);
int hal_framebuffer_control(unsigned long request, void *argument);

bool hal_is_framebuffer(int fd);

/* Adds SIM_FRAMEBUFFER_VARIABLE to the cores' environment: they may be loaded before it is opened.
 */
void hal_draft_add_framebuffer(struct host_draft *request);

#endif
