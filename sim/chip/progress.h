/* A core's side of sim/segment/progress.h. */
#ifndef SIM_CHIP_PROGRESS_H
#define SIM_CHIP_PROGRESS_H

#include "sim/segment/progress.h"

static inline struct sim_progress *sim_progress_of(uint32_t slot)
{
    return (struct sim_progress *)sim_chip_address(slot, SIM_PROGRESS_AT);
}

/* A checksum of the whole 16-byte pieces. */
uint32_t sim_progress_sum(const void *begin, size_t bytes);

/*
 * A loop that keeps its count in memory gets somewhere, though its registers repeat. This compares
 * SRAM and the globals with `sum`, and renews that.
 */
bool sim_progress_memory_has_changed(uint32_t *sum);

/* A tick has found the program spinning, or not. True while it must run on to answer a question. */
bool sim_progress_tick(bool is_spinning);

/* From now on the library's waits answer questions too. */
void sim_progress_install(void);

#endif
