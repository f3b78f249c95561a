/* The subcommands of epimesh. Each gets the words after its name, ended by null. */
#ifndef HOST_CMD_EPIMESH_COMMANDS_H
#define HOST_CMD_EPIMESH_COMMANDS_H

#include "host/cmd/epimesh/inventory.h"
#include "sim/segment/segment.h"

/* The inventory starts empty, and the caller frees it. */
typedef bool host_subcommand(struct host_inventory *inventory, char **words,
                             char error[SIM_ERROR_BYTES]);

host_subcommand host_ps, host_where, host_gdb, host_peek, host_stop, host_daemon, host_map,
    host_untrace;

/* registers.c. The offset of "ilat" or "E_REG_ILAT", in any case; 0 for any other name. */
uint32_t host_register_named(const char *name);

/* Prints the registers in these bytes of a window. False if it has none that can be read. */
bool host_print_registers(const struct sim_segment *segment, uint32_t slot, uint32_t offset,
                          uint64_t bytes, char error[SIM_ERROR_BYTES]);

#endif
