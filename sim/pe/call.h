/* The library call that this thread is in. */
#ifndef SIM_PE_CALL_H
#define SIM_PE_CALL_H

#include <stdbool.h>

#include "sim/abi/event.h"
#include "sim/util/attributes.h"

struct sim_call {
    const char *routine;
    const void *site;
    const uint32_t *fast_path_pes; /* one of sim_self's; the checks choose which */
    /* A binding for another language sets these around its call of the C routine. */
    const char *outer_routine;
    const void *outer_site;
    const void *work; /* the pWrk of an active set's reduction, which only the checks look at */
    const struct sim_event *event; /* between its begin and its end */
    bool began_observed; /* so the tools see its end, even if another thread has begun to exit */
    bool delivering; /* the accesses now made are an earlier call's, which a tool had deferred */
    /* See sim_barrier_wait. The checks set the first as a call begins, and read the second. */
    bool barrier_is_interruptible, barrier_was_interrupted;
    /* Where the PEs may ask for blocks of different sizes, the checks set this: each gets it. */
    size_t largest_allocation;
};

extern SIM_THREAD_LOCAL struct sim_call sim_call;

static inline void sim_call_enter(const char *routine, const void *site)
{
    sim_call.routine = routine;
    sim_call.site = site;
}

static inline const char *sim_call_routine(void)
{
    return sim_call.outer_site ? sim_call.outer_routine : sim_call.routine;
}

/* The return address in the user's code. */
static inline const void *sim_call_site(void)
{
    const void *const site = sim_call.outer_site ? sim_call.outer_site : sim_call.site;
#ifdef __arm__
    return (const void *)((uintptr_t)site & ~(uintptr_t)1); /* bit 0 means Thumb */
#else
    return site;
#endif
}

#endif
