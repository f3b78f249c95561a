/*
 * A tick ends a core's polling only after many microseconds, in each of its waits. So now and then
 * the hooks of the program's loads become *poll points*. A core that comes round to one
 * in the same state yields there at once. A point at which that does not soon happen is a hook
 * again.
 */
#ifndef SIM_CHIP_POLLING_H
#define SIM_CHIP_POLLING_H

#include <stddef.h>

/* Before the first tick. */
void sim_polling_start(void);

/* For each tick: how many this wait has had; or 0, if no point has yielded since the last. */
size_t sim_polling_tick(void);

#endif
