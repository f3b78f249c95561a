/* What debuggers need: news of loaded cores, and EHAL_GDBSERVER, which holds the first start. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/sdk/hal/hal.h"
#include "host/util/process.h"

enum {
    /* Long enough for a debugger that is attaching to several cores to reach the next. */
    POLL_MICROSECONDS = 500 * 1000
};

/* A gdb that runs the host stops in this function, and reads the table: see epimesh_host.py. */
#pragma GCC visibility push(default)
void epimesh_cores_loaded(void);
void sim_debug_fault_is_fatal(int number);
struct {
    uint32_t is_followed; /* set by that gdb */
    uint32_t chip_side;
    int32_t pids[SIM_CHIP_MOST_CORES]; /* by core index */
} epimesh_loaded_cores;
#pragma GCC visibility pop

__attribute__((noinline)) void epimesh_cores_loaded(void)
{
    __asm__ volatile("" : : : "memory");
}

/* That gdb passes faults on, for the cores' sake. Here it learns to stop when this one recurs. */
__attribute__((noinline)) void sim_debug_fault_is_fatal(int number)
{
    __asm__ volatile("" : : "r"(number));
}

static void announce_fault(int number)
{
    const struct sigaction once = {.sa_handler = sim_debug_fault_is_fatal,
                                   .sa_flags = SA_RESETHAND};
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(number, &once, NULL);
}

void hal_announce_cores(host_core_mask mask)
{
    epimesh_loaded_cores.chip_side = hal_board.segment.header->cols;
    for (host_core_mask rest = hal_in_state(mask, SIM_CORE_LOADED); rest; rest &= rest - 1)
        epimesh_loaded_cores.pids[__builtin_ctzll(rest)] =
            hal_board.segment.cores[host_first_slot(rest)].pid;
    epimesh_cores_loaded();
    if (epimesh_loaded_cores.is_followed) {
        announce_fault(SIGSEGV);
        announce_fault(SIGBUS);
    }
}

static int count_debugged(host_core_mask mask)
{
    int count = 0;
    for (host_core_mask rest = mask; rest; rest &= rest - 1)
        count += host_process_is_debugged(hal_board.segment.cores[host_first_slot(rest)].pid);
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
    for (int before = -1, now = 0; mask && (now == 0 || now != before);) {
        hal_nap(POLL_MICROSECONDS);
        before = now;
        mask = hal_in_state(mask, SIM_CORE_LOADED);
        now = count_debugged(mask);
    }
}
