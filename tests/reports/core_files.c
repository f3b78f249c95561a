/* PE 1 fails with a large heap and large globals, of which it has used little. */
#include <signal.h>

#include "tests/check/scenario.h"
#include "tests/threads.h"

enum {
    WORDS = 25 * 1000 * 1000
};

#ifndef GLOBAL_WORDS
#define GLOBAL_WORDS WORDS
#endif

long *block, table[GLOBAL_WORDS];

static void fill(size_t words)
{
    block = shmem_malloc(words * sizeof *block);
    block[0] = 70 + me;
    block[words - 1] = 80 + me;
    table[GLOBAL_WORDS - 1] = 90 + me;
    shmem_barrier_all();
}

SCENARIO(crash)
{
    fill(WORDS);
    start_thread(sleep_for_ever, NULL); /* which may take the daemon's signal */
    if (me == 1)
        abort();
}

SCENARIO(misuse)
{
    fill(WORDS);
    if (me == 1)
        shmem_long_p(block, 1, pes);
}

/* As after a runtime's own handler. */
SCENARIO(unseen_crash)
{
    block = shmem_malloc(sizeof *block);
    *block = 70 + me;
    signal(SIGABRT, SIG_DFL);
    if (me == 1)
        abort();
}
