/* The PE's side of sim/segment/fork_request.h. */
#ifndef SIM_PE_FORK_SERVER_H
#define SIM_PE_FORK_SERVER_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Forks PEs for as long as the daemon asks, if it has offered that. Returns false in the caller.
 * In each new process it returns true, with the slot, environment, streams and process group set.
 */
bool sim_fork_server_run(uint32_t *slot);

#endif
