/* Starting a thread, and a thread and a handler that are only to be there. */
#ifndef TESTS_THREADS_H
#define TESTS_THREADS_H

#include <pthread.h>
#include <unistd.h>

#include "tests/expect.h"

static inline pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, run, argument), 0);
    return thread;
}

static inline void *sleep_for_ever(void *unused)
{
    for (;;)
        sleep(1000);
    return unused;
}

static inline void do_nothing(int signal_number)
{
    (void)signal_number;
}

#endif
