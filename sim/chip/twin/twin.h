/* What the twin build found out about this program, and the findings that follow from it. */
#ifndef SIM_CHIP_TWIN_TWIN_H
#define SIM_CHIP_TWIN_TWIN_H

#include "sim/chip/program.h"
#include "sim/segment/sram_use.h"

extern struct sim_sram_map sim_twin __attribute__((visibility("hidden")));

static inline struct sim_sram_use *sim_twin_use_of(uint32_t slot)
{
    return (struct sim_sram_use *)sim_chip_address(slot, SIM_SRAM_USE_AT);
}

/* layout.c. Reads the map, and publishes it in the core's window. */
void sim_twin_load(void);

/* Before main: the twin did not link. If it did, the stack is followed from here on. */
void sim_twin_check_program(void);

/*
 * literal.c. The code at `site` uses these bytes, of any memory. True if they lie in a core's SRAM,
 * and no later use of those offsets need be shown.
 */
bool sim_twin_check_use(uintptr_t address, size_t bytes, const void *site);

/* alignment.c. Whether the address lies in an array or a struct, and is aligned on the chip. */
bool sim_twin_is_aligned(uintptr_t address, size_t alignment);

/* The struct whose layout on the chip would align an address outside the variables, or null. */
const char *sim_twin_may_align(uintptr_t address);

/* stack.c */
void sim_twin_follow_stack(void);

/* "main (24) > walk (48) x 37", when the stack was deepest. */
struct sim_string sim_twin_say_deepest(void);

/*
 * For thunks.c. A function has been entered at `site`; `slot` holds its return address. The first
 * uses no SSE register, and if it returns false, the second must be called.
 */
SIM_EXPORTED bool sim_twin_try_enter(uintptr_t site, const uintptr_t *slot);
SIM_EXPORTED void sim_twin_enter(uintptr_t site, const uintptr_t *slot);

/* An array has moved the stack pointer to `now`: down by `grown` bytes or, if that is 0, up. */
SIM_EXPORTED void sim_twin_resize(uintptr_t site, uintptr_t now, size_t grown);

/*
 * The program's own calls of malloc and its kin; see wrappers.c. `block` may be null. It takes the
 * place of `resized`, unless that is null. The exact map's port defines these, beside its heap.
 */
SIM_EXPORTED void sim_twin_allocated(uintptr_t block, size_t bytes, size_t alignment,
                                     uintptr_t resized, const void *site);
SIM_EXPORTED void sim_twin_freed(uintptr_t block);

#endif
