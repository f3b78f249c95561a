/* The limits past which Epimesh can do less than it promises, and says so. */
#ifndef SIM_MEMORY_LIMIT_H
#define SIM_MEMORY_LIMIT_H

enum sim_limit {
    SIM_LIMIT_WAITS,
    SIM_LIMIT_COLLECTIVES,
    SIM_LIMIT_REGIONS,
    SIM_LIMIT_HEAP_ADDRESS,
};

/* Warns, unless some PE of the mesh has met this limit before. */
void sim_limit_met(enum sim_limit limit, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
