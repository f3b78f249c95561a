/* The subcommands of epimesh. Each gets the words after its name, ended by null. */
#ifndef HOST_CMD_EPIMESH_COMMANDS_H
#define HOST_CMD_EPIMESH_COMMANDS_H

#include "host/cmd/epimesh/inventory.h"

/* The inventory starts empty, and the caller frees it. */
typedef bool host_subcommand(struct host_inventory *inventory, char **words,
                             char error[SIM_ERROR_BYTES]);

host_subcommand host_ps, host_where, host_gdb, host_peek, host_stop, host_daemon, host_map,
    host_untrace;

#endif
