/*
 * Tells a loop that polls from one that computes, from a trace of single steps. A thread that polls
 * while nobody else runs goes through the same states again and again, but for any counters.
 */
#ifndef SIM_TOKEN_LOOP_H
#define SIM_TOKEN_LOOP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A thread's state before one instruction. */
struct sim_loop_step {
    uintptr_t pc, stack;
    uint64_t registers; /* a linear hash: if each register grows evenly, so does this */
    uint32_t flags;     /* before a conditional jump; otherwise 0 */
};

struct sim_loop {
    size_t period; /* in steps; 0 if the trace is no polling loop */
    size_t head;   /* the step below `period` that stands for the loop, wherever the trace began */
    bool counts;   /* some register, or something that it compares, changes with each turn */
    bool tests;    /* and a jump tests that, so a later turn may do what none in the trace did */
    bool recurs;   /* with no period: many states come again, so a longer trace may have one */
};

/* `scratch` has room for twice `count` entries. */
struct sim_loop sim_loop_find(const struct sim_loop_step *trace, size_t count, uint32_t *scratch);

#endif
