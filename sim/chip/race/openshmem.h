/*
 * From shmem_init on, the detector of sim/tools/race judges what a workgroup's cores do in their
 * own memories. The rest stays with race.c: DRAM, other cores, the host and pending DMA. Each
 * detector is told of the order that only the other one sees.
 */
#ifndef SIM_CHIP_RACE_OPENSHMEM_H
#define SIM_CHIP_RACE_OPENSHMEM_H

#include "sim/abi/event.h"
#include "sim/chip/access.h"

/* The tool's hooks. */
void sim_race_openshmem_begin(const struct sim_event *event);
void sim_race_openshmem_end(const struct sim_event *event);

/* Before shmem_init the rest do nothing. Their addresses are global. */
bool sim_race_openshmem_judges(uintptr_t address, unsigned other_actor);
void sim_race_openshmem_access(const struct sim_program_access *access);
void sim_race_openshmem_saw(uintptr_t address, size_t bytes);

/* For order that passes through anything but the workgroup's memories. */
void sim_race_openshmem_release(void);
void sim_race_openshmem_acquire(void);

#endif
