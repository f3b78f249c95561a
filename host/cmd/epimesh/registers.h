/* A core's registers, for epimesh peek. */
#ifndef HOST_CMD_EPIMESH_REGISTERS_H
#define HOST_CMD_EPIMESH_REGISTERS_H

#include "sim/segment/segment.h"

/* The offset of "ilat" or "E_REG_ILAT", in any case; 0 for any other name. */
uint32_t host_register_named(const char *name);

/* Prints the registers in these bytes of a window. False if it has none that can be read. */
bool host_print_registers(const struct sim_segment *segment, uint32_t slot, uint32_t offset,
                          uint64_t bytes, char error[SIM_ERROR_BYTES]);

#endif
