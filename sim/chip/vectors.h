/* Telling a program that sets an interrupt vector by hand from one that follows a null pointer. */
#ifndef SIM_CHIP_VECTORS_H
#define SIM_CHIP_VECTORS_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* Whether the x86 instruction at `opcode` stores the chip's `rti`, or a branch, of which it warns.
 */
bool sim_vector_is_set_by(const uint8_t *opcode, const greg_t *registers);

#endif
