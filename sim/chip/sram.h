/*
 * SRAM at its local addresses, 0 to 0x7fff. Linux usually refuses to map anything so low, so a
 * program does not rely on that. An instruction that faults there is run again through an x86
 * segment whose base is the core's memory, and goes back to the flat segment when it faults on a
 * higher address.
 */
#ifndef SIM_CHIP_SRAM_H
#define SIM_CHIP_SRAM_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "sim/segment/chip.h"

/* Lower addresses are taken for null pointers. They hold vectors, which mean nothing natively. */
enum {
    SIM_SRAM_NULL_BYTES = 0x24
};

static inline bool sim_sram_has(uintptr_t address)
{
    return address >= SIM_SRAM_NULL_BYTES && address < SIM_SRAM_BYTES;
}

/*
 * On the chip a variable's address has 16 bits, and programs keep only those, as DMA chains do. The
 * low 16 bits of a global's address, or of the stack's in use, lie above SRAM and so can name it.
 * This gives the whole address, local or global, for such a name, and any other address as it is.
 */
uintptr_t sim_sram_widen(uintptr_t address, uintptr_t stack_pointer);

/* Whether this is in the program's own code, and not a shared library's. */
bool sim_sram_is_program_code(const void *address);

/* Makes all of that writable. It has no bytes if the system refuses, or under Valgrind. */
char *sim_sram_open_program_code(size_t *bytes);

/* Sets up the segments, or ends the job. */
void sim_sram_install(void);

/* True if the instruction should run again. If not, `info` has the address that the program used.
 */
bool sim_sram_redirect(siginfo_t *info, ucontext_t *context);

/* Before signals are blocked, as posix_spawn does: the fault that would do this is then fatal. */
void sim_sram_flatten(void);

/* For SIGTRAP: true if it ends a single step that sim_sram_redirect began. */
bool sim_sram_end_step(ucontext_t *context);

#endif
