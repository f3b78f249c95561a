/* Entry points on the simulator; libshmem/port/entry.h says what these are. */
#ifndef PORT_SIM_ENTRY_H
#define PORT_SIM_ENTRY_H

#include "sim/call.h"

#define PORT_ENTER() sim_call_enter(__func__, __builtin_return_address(0))
#define PORT_WORK(array) (sim_call.work = (array))
#define PORT_KERNEL

#endif
