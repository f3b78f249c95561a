/*
 * What is known of each byte of a PE's symmetric memory: the stamps of the owner's last load and
 * store, and the records of everything else. These take the lock that they need, and keep it.
 */
#ifndef SIM_TOOLS_RACE_SHADOW_H
#define SIM_TOOLS_RACE_SHADOW_H

#include "sim/pe/self.h"
#include "sim/tools/race/memory.h"

/* Tells the hooks where the stamps and gates of one of this PE's regions are. */
struct race_region sim_race_shadow_region(const struct sim_region *region);
struct race_line *sim_race_shadow_lines(const struct sim_region *region);

/* Checks an access to the window of access->pe, and remembers it. The address is an offset. */
void sim_race_shadow_access(struct race_span span, const struct race_access *access);

void sim_race_shadow_observe(int pe, uint64_t offset, size_t bytes, enum race_channel channel);

/* This PE frees a block: checks that as a write, without touching shadow that was never used. */
void sim_race_shadow_retire(uint64_t offset, size_t bytes, race_site site);

/* Around a call that may last, during which this thread makes no access of its own. */
void sim_race_shadow_set_waiting(bool is_waiting);

/* To be called before this thread's clock changes. */
void sim_race_shadow_recheck(void);

/*
 * The owner's plain load of a flag has raced with its write, and the program goes on. Its next
 * loads may never reach the detector, so it is taken to have seen the flag at its next recheck.
 */
void sim_race_shadow_note_polled(int owner, struct race_bytes bytes);

#endif
