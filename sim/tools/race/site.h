/* Places in the program, in few enough bits for a stamp, and readable by any PE. */
#ifndef SIM_TOOLS_RACE_SITE_H
#define SIM_TOOLS_RACE_SITE_H

#include "sim/tools/race/link.h"
#include "sim/util/string.h"

/* The low bits of a load's or store's address and a 0; or a call's place in the pool and a 1. */
typedef uint32_t race_site;

static inline race_site race_site_of_access(const void *address)
{
    return (race_site)((uintptr_t)address & ((1U << RACE_ADDRESS_BITS) - 1)) << 1;
}

/* `routine` is a string that lasts. */
race_site sim_race_site_of_call(const void *address, const char *routine);

/* Null for a load or a store. */
const char *sim_race_routine_of(race_site site);

/* Publishes where the file that holds this code is loaded. */
void sim_race_note_code(uintptr_t address);

/* "shmem_put at halo.c:41", or "a load at halo.c:41" with that as `unnamed`. */
struct sim_string sim_race_say_site(int pe, race_site site, const char *unnamed);

#endif
