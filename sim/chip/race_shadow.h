/* What --race remembers of each byte of the chip, in a sparse area of the segment. */
#ifndef SIM_CHIP_RACE_SHADOW_H
#define SIM_CHIP_RACE_SHADOW_H

#include "sim/chip/race_clock.h"

enum {
    RACE_CELL_BYTES = 8,
    RACE_CELL_LOADS = 4,
    RACE_CELL_ENTRIES = RACE_CELL_BYTES + RACE_CELL_LOADS,
};

/* The last store to each of 8 bytes, then their latest loads. To forget a load only hides a race.
 */
struct race_cell {
    union race_stamp stamps[RACE_CELL_ENTRIES];
    uint32_t sites[RACE_CELL_ENTRIES];
};

/* Also maps sim_race_cores. Ends the job on failure. */
void sim_race_shadow_open(void);

/* For a global address; null unless it is in a core's memory or in DRAM. */
struct race_cell *sim_race_cell_at(uintptr_t address);

#endif
