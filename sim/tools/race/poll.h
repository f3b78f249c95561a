/* Loads that poll a flag. Where the program goes on past one, it carries order as a wait does. */
#ifndef SIM_TOOLS_RACE_POLL_H
#define SIM_TOOLS_RACE_POLL_H

#include "sim/tools/race/report.h"

/* Before a volatile load. */
void sim_race_poll(uintptr_t address, size_t bytes, const void *site);

/* At each entry to the detector: learns from the flags that this PE's loads may have seen since. */
void sim_race_see_flags(void);

/* Whether the one party loads a single value, and the other writes it as a flag is written. */
bool sim_race_loads_flag(const struct race_party *load, const struct race_party *write);

/* Whether their race is the finding `polling`. */
bool sim_race_is_polling(const struct race_party *load, const struct race_party *write);

#endif
