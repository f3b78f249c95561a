/* Running main on the stack in the core's window. */
#include <pthread.h>
#include <stdlib.h>
#include <ucontext.h>

#include "sim/chip/exact.h"
#include "sim/chip/interrupts.h"
#include "sim/chip/seed/seed.h"
#include "sim/chip/twin/twin.h"

static struct {
    int argc;
    char **argv, **environment;
    ucontext_t context;
} start;

static void enter_main(void)
{
    sim_interrupts_reset();
    exit(sim_program.main(start.argc, start.argv, start.environment));
}

void sim_program_restart(void)
{
    start.context.uc_stack =
        (stack_t){.ss_sp = (void *)SIM_STACK_AT, .ss_size = SIM_STACK_END - SIM_STACK_AT};
    makecontext(&start.context, enter_main, 0);
    setcontext(&start.context);
    abort();
}

static void refuse_fork(void)
{
    sim_stop(
        SIM_FINDING_FORK,
        "misuse: PE %d called fork, which a core of the chip cannot: its stack is shared memory",
        sim_self.pe);
}

void sim_program_run(int argc, char **argv, char **environment)
{
    start.argc = argc;
    start.argv = argv;
    start.environment = environment;
    sim_twin_check_program();
    sim_probes_install();
    pthread_atfork(refuse_fork, NULL, NULL);
    if (sim_seed_is_on)
        sim_seed_check_program();
    getcontext(&start.context);
    sim_interrupts_install();
    sim_trampoline_install();
    sim_program_restart();
}
