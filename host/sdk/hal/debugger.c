/* EHAL_GDBSERVER, with which the eSDK holds cores for a debugger. Here it holds the first start. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/sdk/hal/hal.h"
#include "host/util/process.h"

enum {
    /* Long enough for a debugger that is attaching to several cores to reach the next. */
    POLL_MICROSECONDS = 500 * 1000
};

static int count_debugged(host_core_mask mask, bool *any_alive)
{
    int count = 0;
    *any_alive = false;
    for (host_core_mask rest = mask; rest; rest &= rest - 1) {
        const struct sim_core *core = &hal_board.segment.cores[host_first_slot(rest)];
        if (__atomic_load_n(&core->state, __ATOMIC_ACQUIRE) == SIM_CORE_LOADED) {
            *any_alive = true;
            count += host_process_is_debugged(core->pid);
        }
    }
    return count;
}

void hal_await_debugger(host_core_mask mask)
{
    static bool has_waited;
    const char *wanted = getenv("EHAL_GDBSERVER");
    if (!wanted || !*wanted || !mask || has_waited)
        return;
    has_waited = true;
    fprintf(stderr, "epimesh: the cores start once you have run: epimesh gdb %d PE|all\n",
            (int)getpid());
    bool any_alive = true;
    for (int before = -1, now = 0; any_alive && (now == 0 || now != before);) {
        hal_nap(POLL_MICROSECONDS);
        before = now;
        now = count_debugged(mask, &any_alive);
    }
}
