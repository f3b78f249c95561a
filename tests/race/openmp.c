/* OpenMP's constructs order thread 1's store before thread 0's put of it, or do not. */
#include <omp.h>

#include "cases.h"
#include "unseen.h"

static void store(void)
{
    data[0] = 1; /* RACE all */
}

static void put(void)
{
    shmem_long_put(&other[me], data, 1, 0); /* RACE all */
    shmem_quiet();
}

static void store_first(void)
{
    store();
    signal_unseen();
}

static void put_second(void)
{
    await_unseen();
    put();
}

static bool is_worker(void)
{
    return omp_get_thread_num() == 1;
}

CASE(region) /* cure: nothing orders the two threads */
{
#pragma omp parallel for num_threads(2) schedule(dynamic)
    for (int i = 0; i < COUNT; i++)
        data[i] = i;
    put();
#pragma omp parallel num_threads(2)
    if (is_worker())
        store_first();
    else if (!right)
        put_second();
    put();
}

CASE(barriers) /* cure: nothing orders the two threads */
{
#pragma omp parallel num_threads(2)
    for (int round = 0; round < 3; round++) {
        if (is_worker())
            store_first();
        if (right || round < 2) {
#pragma omp barrier
        }
#pragma omp for schedule(static, 1)
        for (int i = 0; i < 2; i++)
            if (i == 0)
                put_second();
    }
}

CASE(sections) /* cure: nothing orders the two threads */
{
#pragma omp parallel num_threads(2)
    {
#pragma omp sections
        {
#pragma omp section
            store_first();
#pragma omp section
            if (!right)
                put_second();
        }
#pragma omp master
        put();
    }
}

CASE(critical) /* cure: nothing orders the two threads */
{
#pragma omp parallel num_threads(2)
    if (is_worker()) {
#pragma omp critical(one)
        store_first();
    } else if (right) {
        await_unseen();
#pragma omp critical(one)
        put();
    } else {
#pragma omp critical(another)
        put_second();
    }
}

CASE(locks) /* cure: nothing orders the two threads */
{
    omp_lock_t locks[2];
    omp_init_lock(&locks[0]);
    omp_init_lock(&locks[1]);
#pragma omp parallel num_threads(2)
    {
        omp_lock_t *const own = &locks[!right && is_worker()];
        if (!is_worker())
            await_unseen();
        omp_set_lock(own);
        (is_worker() ? store_first : put)();
        omp_unset_lock(own);
    }
}

/* gcc has no hook of its own for an update of a double. clang 19 gives no way to see one. */
CASE(atomic) /* cure: nothing orders the two threads */
{
#ifdef __clang__
    static long arrivals;
#else
    static double arrivals;
#endif
#pragma omp parallel num_threads(2)
    if (is_worker()) {
        store();
#pragma omp atomic seq_cst
        arrivals += 1;
        signal_unseen();
    } else {
        await_unseen();
        if (right) {
#pragma omp atomic seq_cst
            arrivals += 1;
        }
        put();
    }
    EXPECT(arrivals == 1 + right);
}

CASE(ordered) /* cure: nothing orders the two threads */
{
#pragma omp parallel for num_threads(2) ordered schedule(static, 1)
    for (int i = 0; i < 2; i++) {
        if (i == 1 && !right)
            put_second();
#pragma omp ordered
        (i == 0 ? store_first : put)();
    }
}

CASE(doacross) /* cure: nothing orders the two threads */
{
#pragma omp parallel for num_threads(2) ordered(1) schedule(static, 1)
    for (int i = 0; i < 2; i++) {
        if (i == 1 && !right)
            put_second();
#pragma omp ordered depend(sink : i - 1)
        (i == 0 ? store_first : put)();
#pragma omp ordered depend(source)
    }
}

/* The creator blocks, so the other thread runs the task. */
CASE(taskwait) /* cure: nothing orders the two threads */
{
#pragma omp parallel num_threads(2)
#pragma omp master
    {
        put();
        long copied[COUNT] = {[COUNT - 1] = 7};
#pragma omp task firstprivate(copied)
        {
            EXPECT_EQ(copied[COUNT - 1], 7);
            store_first();
        }
        await_unseen();
        if (right) {
#pragma omp taskwait
        }
        put();
    }
}

CASE(dependences) /* cure: nothing orders the two threads */
{
#pragma omp parallel num_threads(2)
#pragma omp master
    {
#pragma omp task depend(out : data[0])
        store_first();
        await_unseen();
        if (!right)
            put();
#pragma omp task depend(in : data[0]) if (0)
        put();
    }
}

/* With no device, the region is a task. */
CASE(target) /* cure: nothing orders the two threads */
{
#pragma omp parallel num_threads(2)
#pragma omp master
    {
        put();
        long copied[COUNT] = {[COUNT - 1] = 7};
        void (*const run)(void) = store_first;
#pragma omp target nowait firstprivate(copied) depend(out : data[0])
        if (copied[COUNT - 1] == 7)
            run();
        await_unseen();
        if (right) {
#ifdef __clang__ /* which leaves the update out when there is no device, and its dependence too */
#pragma omp taskwait
#endif
#pragma omp target update from(data) depend(in : data[0])
        }
        put();
    }
}

CASE(taskloop) /* cure: nothing orders the two threads */
{
    long sum = 0;
#pragma omp parallel num_threads(2)
    {
#pragma omp master
        {
#pragma omp taskloop reduction(+ : sum) num_tasks(8)
            for (int i = 1; i < COUNT; i++)
                sum += data[i] = i;
            shmem_long_put(flags, &data[1], 1, me);
        }
#pragma omp barrier
        if (!right)
            (is_worker() ? store_first : put_second)();
    }
    EXPECT_EQ(sum, COUNT * (COUNT - 1) / 2);
    put();
}
