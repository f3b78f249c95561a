/*
 * Orders a program that polls memory in its own code. A thread that stays outside the library is
 * traced for a while, by single steps. If it is in a polling loop, it would stay there for ever, so
 * when that was noticed does not matter. The loop's head then gets a breakpoint, a *poll point*,
 * in every process that runs the program; and a thread that comes round to it again gives way.
 */
#ifndef SIM_TOKEN_POLL_POINTS_H
#define SIM_TOKEN_POLL_POINTS_H

/* After sim_token_open. */
void sim_poll_points_start(void);

/* Sets those that other processes have found. For the holder of the token. */
void sim_poll_points_adopt(void);

#endif
