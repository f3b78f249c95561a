/*
 * A tick ends a core's polling only after many microseconds, in each of its waits. So now and then
 * the hooks of the program's loads and stores become *poll points*. A core that comes round to one
 * in the same state yields there at once. A point at which that does not soon happen is a hook
 * again.
 */
#ifndef SIM_CHIP_POLLING_H
#define SIM_CHIP_POLLING_H

#include <stdbool.h>
#include <stdint.h>

/* Whether the core has yielded at a point since the last tick. `wait` changes with each new wait.
 */
bool sim_polling_tick(uint32_t *wait);

#endif
