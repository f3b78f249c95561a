/* The host program as an actor of --race: see sim/segment/order. Without --race these do nothing.
 */
#ifndef HOST_SDK_HAL_ORDER_H
#define HOST_SDK_HAL_ORDER_H

#include "host/sdk/hal/hal.h"

/* A call of the host's, and the global address that it reads or writes. */
struct hal_access {
    const char *caller;
    const void *site;
    uint32_t address;
    size_t bytes;
};

void hal_order_before_store(const struct hal_access *write);
void hal_order_before_read(void);
void hal_order_after_read(const struct hal_access *read);

/* Before it starts, interrupts or resumes these cores, or writes their registers. */
void hal_order_before_signal(host_core_mask mask);
void hal_order_after_start(void);

/* After it has read their registers, or halted them. */
void hal_order_after_look(host_core_mask mask);

/* Reports the reads that came too early. */
void hal_order_finish(void);

#endif
