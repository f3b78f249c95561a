/* Faults behind wrappers that every caller shares. See stacks.txt. */
#include "tests/check/scenario.h"
#include "tests/threads.h"

#define WRAPPER static __attribute__((noinline))

static int flag;

WRAPPER long *allocate(void)
{
    return opaque(shmem_calloc(4, sizeof(long))); // calloc
}

WRAPPER void release(long *block)
{
    shmem_free(block); // free
}

WRAPPER void count(long *block, int index)
{
    shmem_long_atomic_inc(block + index, me); // inc
}

WRAPPER void synchronize(void)
{
    shmem_barrier_all(); // barrier
}

WRAPPER void await_flag(void)
{
    shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1); // wait
}

/* The calls that are right come from the same depth, and must not be taken for the wrong ones. */
SCENARIO(overrun)
{
    long *rows = allocate();
    long *cols = allocate(); // cols
    count(rows, 3);
    count(cols, me == 1 ? 4 : 3); // past
    synchronize();
}

SCENARIO(stale)
{
    release(allocate());
    long *block = allocate(); // made
    release(block);           // freed
    if (me == 0)
        count(block, 0); // used
}

SCENARIO(two_overruns)
{
    long *block = allocate();
    if (me == 0) {
        count(block, 4); // known
        count(block, 4); // unknown
    }
}

/* NOLINTBEGIN(bugprone-branch-clone): the two calls have different stacks */
SCENARIO(deadlock)
{
    if (me == 1)
        await_flag(); // alone
    else if (me % 2)
        synchronize(); // odd
    else
        synchronize(); // even
    flag = me % 2 ? 3 : pes;
}
/* NOLINTEND(bugprone-branch-clone) */

SCENARIO(mismatch)
{
    if (me == 2)
        allocate(); // allocates
    else
        synchronize(); // synchronizes
}

WRAPPER void descend(long *block, int depth)
{
    if (depth == 0)
        count(block, 4); // bottom
    else
        descend(block, depth - 1); // down
    flag++;
}

SCENARIO(recursion)
{
    long *block = allocate();
    if (me == 0)
        descend(block, 100);
}

static void *overrun_in_thread(void *block)
{
    count(block, 4); // thread
    return NULL;
}

SCENARIO(thread)
{
    long *block = allocate(); // shared
    if (me == 0)
        pthread_join(start_thread(overrun_in_thread, block), NULL);
    synchronize();
}
