/*
 * The program's own loads and stores. oshcc --chip compiles with -fsanitize=thread, and hooks.c
 * stands in for ThreadSanitizer's library.
 */
#ifndef SIM_CHIP_ACCESS_H
#define SIM_CHIP_ACCESS_H

#include <stdbool.h>
#include <stddef.h>

#include "sim/chip/program.h"

enum sim_use {
    SIM_USE_LOAD = 0,
    SIM_USE_STORE = 1 << 0,
    SIM_USE_VOLATILE = 1 << 1, /* or atomic */
    SIM_USE_ALIGNED = 1 << 2,  /* one instruction of the chip, which needs its natural alignment */
    SIM_USE_ATOMIC = 1 << 3,
    SIM_USE_POLLING = 1 << 4,  /* a plain load, in a loop that does nothing else */
    SIM_USE_CONSTANT = 1 << 5, /* a store whose instruction has its value in it */
    SIM_USE_CALL = 1 << 6,     /* made by a library's routine, and not by the program's own code */
};

struct sim_program_access {
    uintptr_t address;
    size_t bytes;
    unsigned use;        /* of enum sim_use */
    const char *routine; /* "load", "store", or the C library's function that makes it */
    const void *site;
};

/* Unless a constructor sets this, the program skips most of its hooks: see filter.h. */
extern SIM_EXPORTED uint32_t epimesh_watching;

/* Whether any of the program was built with hooks. It is known from before main. */
extern bool sim_access_has_hooks;

/* Each load and store passes through this, just before it is made. */
void sim_access_see(const struct sim_program_access *access);

/* A function of the C library, called from `site`, is about to load or store these bytes. */
void sim_access_see_call(const char *routine, uintptr_t address, size_t bytes, unsigned use,
                         const void *site);

#endif
