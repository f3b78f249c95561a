/* A core's side of sim/segment/progress.h. */
#ifndef SIM_CHIP_PROGRESS_H
#define SIM_CHIP_PROGRESS_H

#include "sim/segment/progress.h"

static inline struct sim_progress *sim_progress_of(uint32_t slot)
{
    return (struct sim_progress *)sim_chip_address(slot, SIM_PROGRESS_AT);
}

/* A tick has found the program spinning, or not. True while it must run on to answer a question. */
bool sim_progress_tick(bool is_spinning);

/* From now on the library's waits answer questions too. */
void sim_progress_install(void);

#endif
