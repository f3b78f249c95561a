/*
 * A host program under --seed. It takes turns with its cores, and holds the run token whenever its
 * own code runs. The cores run while it sleeps, and during the microseconds that each of its reads
 * and writes is taken to last.
 */
#ifndef HOST_SDK_HAL_SEED_H
#define HOST_SDK_HAL_SEED_H

#include "host/control/board_protocol.h"
#include "sim/token/run_token.h"

/* After a load: joins the cores' schedule if they have one. Returns E_OK, or prints why not. */
int hal_seed_join(const char *caller, host_core_mask loaded);

static inline bool hal_is_seeded(void)
{
    return sim_scheduler != NULL;
}

/* Before the host looks at the chip, or changes anything there. Without a seed they do nothing. */
void hal_seed_before_read(void);
void hal_seed_before_write(void);

/* Lets the cores run for this long. */
void hal_seed_pause(uint64_t nanoseconds);

#endif
