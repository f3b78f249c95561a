/* The reports of --race on the exact map. They return if the program may go on. */
#ifndef SIM_CHIP_RACE_REPORT_H
#define SIM_CHIP_RACE_REPORT_H

#include "sim/chip/access.h"

/* The earlier of two accesses. */
struct race_party {
    uint32_t slot;
    bool stores;
    const void *site; /* in that core's program */
};

/* `access` is this core's, cut down to the bytes that both touch, at their global address. */
void sim_race_report_cores(const struct sim_program_access *access, struct race_party first);
void sim_race_report_dma(const struct sim_program_access *access, struct race_party first,
                         unsigned channel);

#endif
