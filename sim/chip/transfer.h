/* Copying between any of the chip's addresses, as e-lib and the DMA engines do. */
#ifndef SIM_CHIP_TRANSFER_H
#define SIM_CHIP_TRANSFER_H

#include <stddef.h>
#include <stdint.h>

/* Ends the job unless these bytes are memory; otherwise returns where this process finds them. */
void *sim_exact_memory(uintptr_t address, size_t bytes, const char *what);

/* Either end may be local or global, DRAM or registers. Tools see what crosses the mesh. */
void sim_exact_move(uintptr_t to, uintptr_t from, size_t bytes);

enum sim_chip_warning {
    SIM_CHIP_WARNING_EVENT = 1 << 0,
    SIM_CHIP_WARNING_WAND = 1 << 1,
    SIM_CHIP_WARNING_VECTOR = 1 << 2,
    SIM_CHIP_WARNING_OFFSET = 1 << 3,
};

/* Reports each kind once for the whole chip. */
void sim_exact_warn(enum sim_chip_warning kind, const char *text);

#endif
