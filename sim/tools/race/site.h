/* Places in the program, in few enough bits for a stamp, and readable by any PE. */
#ifndef SIM_TOOLS_RACE_SITE_H
#define SIM_TOOLS_RACE_SITE_H

#include "sim/tools/race/thread.h"
#include "sim/util/string.h"

/*
 * A place in the pool, which has the code's address and its callers, and a 1. Or else, from the
 * hooks of epimesh_race_1, the low bits of the address and a 0.
 */
typedef uint32_t race_site;

/* Of an access that this thread makes now. */
static inline uint64_t race_stamp(race_site site)
{
    return (uint64_t)site << RACE_EPOCH_BITS | sim_race_self->local->epoch;
}

/* With this thread's callers. `routine` is a string that lasts. */
race_site sim_race_site_of_access(const void *address);
race_site sim_race_site_of_call(const void *address, const char *routine);
race_site sim_race_site_of_library_call(const void *address, const char *routine);
race_site sim_race_site_of_poll(const void *address); /* a volatile load */

/* Null for a load or a store. */
const char *sim_race_routine_of(race_site site);
bool sim_race_site_is_librarys(race_site site);
bool sim_race_site_is_poll(race_site site);

/* Publishes where the file that holds this code is loaded. */
void sim_race_note_code(uintptr_t address);

/* "shmem_put at halo.c:41", or "a load at halo.c:41" with that as `unnamed`. */
struct sim_string sim_race_say_site(int pe, race_site site, const char *unnamed);

#endif
