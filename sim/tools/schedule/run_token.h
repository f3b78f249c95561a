/* Under --seed only the PE with the run token runs. This waits for the token, and passes it on. */
#ifndef SIM_TOOLS_SCHEDULE_RUN_TOKEN_H
#define SIM_TOOLS_SCHEDULE_RUN_TOKEN_H

#include "sim/segment/scheduler.h"

struct sim_wait;

extern struct sim_scheduler *sim_scheduler;

void sim_token_open(void);

/* Once scheduling is abandoned, nothing here waits any more. */
bool sim_token_is_abandoned(void);
bool sim_token_is_mine(void);
void sim_token_abandon(void);

/* Waits for the token, unless this PE has it. */
void sim_token_take(void);

/* The rest are for the holder. A step that touches PE `other`, after which others may run. */
void sim_token_step(int other, bool yields);

/* Lets others run until the wait's eventcount is notified, or this PE is first in the queue. */
void sim_token_block(const struct sim_wait *wait, bool has_pending, struct sim_wait_record *record);

/* Passes the token on while this PE keeps running outside the library. */
void sim_token_unschedule(void);

bool sim_token_is_wanted(void);

/* Whether the daemon has read all that this PE wrote. */
bool sim_token_output_is_relayed(void);

#endif
