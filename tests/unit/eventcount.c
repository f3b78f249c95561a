/* The eventcount, on a real futex. tests/model checks the orders that a test cannot force. */
#include <pthread.h>
#include <unistd.h>

#include "sim/segment/eventcount.h"
#include "tests/tap.h"

enum {
    THREADS = 3,
    PASSES = 3000
};

static struct sim_eventcount eventcount;
static uint32_t passes;

NAMED_CASE(notify_does_nothing_without_a_waiter)
{
    sim_eventcount_notify(&eventcount);
    EXPECT_EQ(eventcount.epoch, 0);
}

NAMED_CASE(notify_before_the_sleep_is_not_lost)
{
    alarm(60); /* from here on, a lost wake-up is a hang */
    const uint32_t epoch = sim_eventcount_prepare_wait(&eventcount);
    sim_eventcount_notify(&eventcount);
    sim_futex_wait(&eventcount.epoch, epoch, 0);
    EXPECT_EQ(eventcount.epoch, epoch + 1);
    EXPECT_EQ(eventcount.has_waiters, 0);
}

NAMED_CASE(timed_sleep_ends_unnotified)
{
    const uint32_t epoch = sim_eventcount_prepare_wait(&eventcount);
    sim_futex_wait(&eventcount.epoch, epoch, 100);
    EXPECT_EQ(eventcount.epoch, epoch);
}

static void *pass_token(void *first)
{
    for (uint32_t mine = *(uint32_t *)first; mine < PASSES; mine += THREADS) {
        for (uint32_t epoch;
             epoch = sim_eventcount_prepare_wait(&eventcount), sim_load(&passes) != mine;)
            sim_futex_wait(&eventcount.epoch, epoch, 0);
        sim_add(&passes, 1);
        sim_eventcount_notify(&eventcount);
    }
    return NULL;
}

NAMED_CASE(token_goes_round_sleeping_threads)
{
    uint32_t firsts[THREADS] = {0, 1, 2};
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        EXPECT_EQ(pthread_create(&threads[i], NULL, pass_token, &firsts[i]), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    EXPECT_EQ(passes, PASSES);
}
