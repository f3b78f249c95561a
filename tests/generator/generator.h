/*
 * A seed stands for a legal program that checks itself. The program is a series of episodes, which
 * every PE draws alike. An episode runs on a team or an active set, in memory that is fresh and
 * zero, and synchronizes no more than the specification asks. PEs outside it go on to the next.
 */
#ifndef TESTS_GENERATOR_GENERATOR_H
#define TESTS_GENERATOR_GENERATOR_H

#include <shmem.h>

#include "tests/expect.h"
#include "tests/random.h"

enum {
    MOST_PES = 16,
    TEAMS = 6, /* in a thread's table */
    FIXED_TEAMS = 2,
};

/* A team or an active set. Its size is 0 on a PE that is no member. */
struct group {
    shmem_team_t team; /* invalid for an active set */
    shmem_ctx_t ctx;   /* lives as long as the team */
    int rank, size;
    int pes[MOST_PES];
    int log_stride; /* of an active set */
    long *psync;
};

/* Memory that is handed out from the bottom up. */
struct region {
    uint8_t *next, *end;
};

struct episode {
    struct random random; /* the same on the group's members */
    uint64_t name;        /* makes its data differ from any other episode's */
    struct group group;
    struct region symmetric, private;
};

/* A context, and how it numbers the members of a group. */
struct channel {
    shmem_ctx_t ctx;
    bool temporary;
    int pes[MOST_PES];
};

/* Calls shmem_ROUTINE on the default context, which has paths of its own, or shmem_ctx_ROUTINE. */
#define ON(channel, routine, ...)                                                                  \
    ((channel)->ctx == SHMEM_CTX_DEFAULT ? shmem_##routine(__VA_ARGS__)                            \
                                         : shmem_ctx_##routine((channel)->ctx, __VA_ARGS__))

/* episode.c */
int draw(struct episode *episode, int limit);
size_t draw_count(struct episode *episode, size_t most); /* often 0 or few */
void *take(struct region *region, size_t bytes);
void *take_local(struct episode *episode, size_t bytes); /* symmetric or not */
size_t room(const struct episode *episode);
uint64_t datum(const struct episode *episode, int rank, size_t index);

/* groups.c */
void sync_group(const struct group *group);
struct group whole_team(shmem_team_t team);
struct group draw_active_set(struct episode *episode);
void split_team(struct episode *episode, struct group *first, struct group *second);
void destroy_team(struct group *group);
struct channel open_channel(struct episode *episode, bool orders_stores);
void close_channel(const struct channel *channel);
/* Completes the channel's operations, closes it, and waits until all members have done so. */
void settle(struct episode *episode, const struct channel *channel);

/* flags.c: a flag is a pair of words, of which the second is raised */
void raise_flag(struct episode *episode, const struct channel *channel, long flag[2], int rank);
void await_flag(struct episode *episode, long flag[2]);

void run_puts(struct episode *episode);
void run_gets(struct episode *episode);
void run_signals(struct episode *episode);
void run_atomics(struct episode *episode);
void run_lock(struct episode *episode);
void run_collective(struct episode *episode);

/* heap.c: for the main thread, on the world */
void churn_heap(struct episode *episode);
void empty_heap(void);

#endif
