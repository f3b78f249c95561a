/* This PE's side of the rota: waiting for the turn, and passing it on. */
#ifndef SIM_TOOLS_SCHEDULE_RUN_TOKEN_H
#define SIM_TOOLS_SCHEDULE_RUN_TOKEN_H

#include "sim/segment/scheduler.h"

struct sim_wait;

extern struct sim_scheduler *sim_scheduler;

void sim_token_open(void);

/* Once the rota is abandoned, nothing here waits any more. */
bool sim_token_is_abandoned(void);
bool sim_token_is_mine(void);
void sim_token_abandon(void);

/* Waits for the turn, unless this PE has it. */
void sim_token_take(void);

/* The rest are for the holder. A step that touches PE `other`, after which others may run. */
void sim_token_step(int other, bool gives_way);

/* Lets others run until the wait's bell rings, or until it is this PE's place in the line. */
void sim_token_block(const struct sim_wait *wait, bool owes, struct sim_wait_record *record);

/* Passes the turn on while this PE keeps running outside the library. */
void sim_token_unschedule(void);

bool sim_token_is_wanted(void);

/* Whether the daemon has read all that this PE wrote. */
bool sim_token_output_is_relayed(void);

#endif
