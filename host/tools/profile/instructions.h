/* The estimate of how many instructions the chip would run for a program's computation. */
#ifndef HOST_TOOLS_PROFILE_INSTRUCTIONS_H
#define HOST_TOOLS_PROFILE_INSTRUCTIONS_H

#include "host/tools/profile/routines.h"

/* A line's own instructions, or those of one routine that it calls, over all cores. */
struct host_computation {
    struct host_computation *next;
    const char *place;
    const char *routine;             /* null for the line's own */
    const struct host_routine *cost; /* null if the routine's is not known */
    double calls, instructions;
};

/* Zeroed, it is empty. */
struct host_instructions {
    struct host_computation *first;
    struct host_estimated_program *programs;
    uint32_t estimated; /* how many runs of a program */
    char *lack;         /* why some program has no estimate, or null */
    double total, most_on_a_core;
};

/* Adds the programs that one core ran, and returns their instructions. */
double host_instructions_add(struct host_instructions *instructions,
                             const struct sim_counters *counters);
void host_instructions_free(struct host_instructions *instructions);

#endif
