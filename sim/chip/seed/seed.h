/*
 * --seed on a core of the exact map. Its loads, stores and calls of e-lib are its steps, and each
 * takes a cycle or a few on a clock of its own. Timers and DMA go by that clock, and interrupts are
 * served between two steps, so no signal of the real clock comes into it.
 *
 * Call the functions here only if `sim_seed_is_on`.
 */
#ifndef SIM_CHIP_SEED_SEED_H
#define SIM_CHIP_SEED_SEED_H

#include "sim/chip/access.h"

extern bool sim_seed_is_on __attribute__((visibility("hidden")));

/* Before the program's constructors; turns it on if the core has a seed. */
void sim_seed_start(void);

/* Before main. A program of e-lib that has no hooks cannot take turns, and runs freely. */
void sim_seed_check_program(void);

/* Steps: before a load or store of the program's, and at the start of a call from `site`. */
void sim_seed_access(const struct sim_program_access *access);
void sim_seed_call(const void *site);

/* No step, but the program's last store is known to have been made. */
void sim_seed_settle(void);

/* Makes the library's copy, which lands late if it leaves the core. */
void sim_seed_move(void *to, const void *from, size_t bytes);

/* Before the library or the C library reaches an address at once: earlier stores there land. */
void sim_seed_reach(uintptr_t address);

/* The library has changed a register or a mutex, which another core may be waiting for. */
void sim_seed_note_change(void);

/* All of them do, as before a barrier. */
void sim_seed_drain(void);

/* Around an interrupt handler. */
unsigned sim_seed_handler_begins(void);
void sim_seed_handler_ends(unsigned begun);

/* How long a DMA of this many bytes takes this time, in cycles. */
uint64_t sim_seed_dma_cycles(uint64_t bytes);

#endif
