/*
 * On a board, all the cores run while the host waits. Here they share a few CPUs with each other
 * and with the rest of the machine, so the host waits on until each has had as much time of its
 * own, or until all are at rest.
 */
#ifndef HOST_SDK_HAL_CATCH_UP_H
#define HOST_SDK_HAL_CATCH_UP_H

#include <time.h>

#include "host/sdk/hal/hal.h"
#include "sim/util/clock.h"

/* One core's clocks and counters when they were last read, and its own time since the first. */
struct hal_account {
    pid_t pid;
    clockid_t cpu_clock;
    uint64_t cpu_ns, own_ns, since_asked_ns, stopped_ns;
    uint32_t timed_us, wakes, moves, question;
};

struct hal_catch_up {
    host_core_mask behind, asked;
    int64_t handover_ns, lingering_ns; /* CPU time spent on handovers, and left of the latest */
    struct hal_account accounts[SIM_CHIP_MOST_CORES]; /* by core index */
};

/* Call these before and after the host's own wait. They leave errno alone. */
void hal_catch_up_begin(struct hal_catch_up *catch_up, host_core_mask mask);

/* Returns whether any core ended a wait meanwhile. */
bool hal_catch_up_finish(struct hal_catch_up *catch_up, uint64_t waited_ns);

/* The host has started these cores. It waits for no others. */
void hal_catch_up_include(host_core_mask mask);

/* False once the cores have cost the host so much time that they seem never to rest. */
bool hal_catch_up_is_patient(void);

#endif
