/*
 * Under --seed only the thread with the run token runs. This waits for the token and passes it on,
 * in a PE or in a host program; sim/segment/scheduler.h says who is next.
 */
#ifndef SIM_TOKEN_RUN_TOKEN_H
#define SIM_TOKEN_RUN_TOKEN_H

#include <time.h>

#include "sim/segment/scheduler.h"

/* What the process is, and how to finish what its threads have begun. */
struct sim_token_client {
    const struct sim_segment *segment;
    uint32_t process;         /* its core's slot, or SIM_SCHEDULER_HOST */
    int pe;                   /* for notes; -1 for a host */
    uint64_t program;         /* tells its executable from another */
    uint32_t *library_thread; /* may be null; gets the id of the watchdog's thread */

    /* Each of these may be null. */
    bool (*has_pending)(void);
    void (*deliver_some)(void); /* before a thread polls; it may take steps */
    void (*deliver_all)(void);  /* before one sleeps, or is left to run out of turn */
    bool (*is_ending)(void);    /* only its own threads are to run from now on */
    void (*resumed)(void);      /* the token has come back from another process */
};

/* Null unless this process takes turns. */
extern struct sim_scheduler *sim_scheduler;
extern struct sim_token_client sim_token_client;

/* Looks up the C library's functions that libc.c stands in front of, ahead of need. */
void sim_token_find_libc(void);

/*
 * Makes the calling thread the process's first actor. `register_core` is for a core that a host has
 * loaded, which the scheduler does not yet know. False, with errno, if it cannot.
 */
bool sim_token_open(const struct sim_token_client *client, bool register_core);

/* This process runs freely from now on, and the others take turns without it. */
void sim_token_withdraw(void);

/*
 * Around the library's own work; they nest. The first waits for the token, and returns false if
 * this thread takes no turns: then the second must not follow.
 */
bool sim_token_enter(void);
void sim_token_leave(void);

/* Whether this thread does; and whether it does, and is in the library now. */
bool sim_token_takes_turns(void);
bool sim_token_has_turn(void);

/* Whether the process has no other thread that takes turns. */
bool sim_token_is_alone(void);

/* Around the program's code when the library calls it, as it does an interrupt handler. */
unsigned sim_token_call_out(void);
void sim_token_call_in(unsigned depth);

/* For atexit, once main has begun, so that it runs before the libraries' own handlers. */
void sim_token_begin_exit(void);

/* This thread is ending the process, and will wait for nobody. */
void sim_token_quit(void);

/* The rest are for the holder, between sim_token_enter and sim_token_leave. */
struct sim_actor *sim_token_actor(void);

enum sim_step {
    SIM_STEP_ON,    /* the strategy decides whether others run first */
    SIM_STEP_YIELD, /* all others that can run do so first */
    SIM_STEP_POLL,  /* likewise, since it has found nothing to do */
};

/* A point at which others may run. It touches actor `other`, or SIM_SCHEDULER_NOBODY. */
void sim_token_step(uint32_t other, enum sim_step step);

/* Before a step that may be the core's first to reach another. */
void sim_token_end_start(void);

/* A poll in the program's own code. */
void sim_token_poll(void);

/* Lets others run until the eventcount is notified, its deadline comes, or its turn does. */
void sim_token_block(struct sim_eventcount *eventcount);

/* Lets others run for this many of the scheduler's cycles. */
void sim_token_pause(uint64_t cycles);

/*
 * For a sleep of the program's, from outside the library: pauses for as long, and then sleeps what
 * is left by the real clock. Returns as clock_nanosleep does, which is what `sleep` must act as.
 */
int sim_token_sleep(const struct timespec *request, struct timespec *remaining,
                    int (*sleep)(const struct timespec *request, struct timespec *remaining));

/* Says once for the job, on standard error, that this process has cost it its repeatability. */
void sim_token_warn(const char *what_it_did);

#endif
