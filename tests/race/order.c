/* What orders two accesses, and what does not. */
#include "tests/race/cases.h"

CASE(flag_by_p_polled_with_fetch) /* cure: missing shmem_fence on PE 0 */
{
    if (me == 0) {
        shmem_long_put(data, other, COUNT, 1); /* RACE */
        fence_if_right();
        shmem_long_p(flags, 1, 1);
    } else if (me == 1) {
        while (!shmem_long_atomic_fetch(flags, 1))
            continue;
        flags[0] = 0;
        sink = data[COUNT - 1]; /* RACE */
    }
}

CASE(test_that_fails) /* cure: nothing orders them */
{
    if (me == 1) {
        if (!right)
            shmem_long_atomic_inc(flags, 0);
        sink = data[0]; /* RACE */
        if (right)
            shmem_long_atomic_inc(flags, 0);
    } else if (me == 0) {
        while (shmem_long_test(flags, SHMEM_CMP_EQ, 0))
            continue;
        shmem_long_p(data, 1, 1); /* RACE */
    }
}

static bool is_still_zero(int way)
{
    const int others[PES] = {1, 0, 1, 1};
    size_t found[PES];
    if (way == 1)
        return shmem_long_test_all(flags, PES, NULL, SHMEM_CMP_EQ, 0);
    if (way == 2)
        return shmem_long_test_any(flags, PES, others, SHMEM_CMP_EQ, 0) != SIZE_MAX;
    return shmem_long_test_some(flags, PES, found, NULL, SHMEM_CMP_EQ, 0) == PES;
}

CASE(array_tests_that_fail) /* cure: missing shmem_fence on PE 0 */
{
    for (int pe = 1; me == 0 && pe < PES; pe++) {
        shmem_long_p(data, 1, pe); /* RACE */
        fence_if_right();
        shmem_long_atomic_set(&flags[1], 1, pe);
    }
    while (me > 0 && is_still_zero(me))
        continue;
    sink = data[0]; /* RACE */
}

CASE(fetch_after_a_fence) /* cure: missing shmem_fence between them */
{
    shmem_long_p(&data[me], 1, 1); /* RACE */
    fence_if_right();
    shmem_long_atomic_fetch_nbi(other, &data[me], 1); /* RACE */
    shmem_quiet();
}

CASE(fetch_before_a_fence) /* cure: missing shmem_fence between them */
{
    shmem_long_atomic_fetch_nbi(other, &data[me], 1); /* RACE */
    fence_if_right();
    shmem_long_p(&data[me], 1, 1); /* RACE */
    shmem_quiet();
}

CASE(fetch_completed_by_a_barrier) /* cure: nothing orders them */
{
    static long words[SHMEM_BARRIER_SYNC_SIZE];
    if (me == 0) {
        for (int i = 0; i < COUNT; i++)
            shmem_long_atomic_inc(&flags[1], 0);
        if (!right)
            shmem_long_atomic_set(flags, 1, 0);
        data[0] = 1; /* RACE */
        if (right)
            shmem_long_atomic_set(flags, 1, 0);
        shmem_quiet();
        return;
    }
    while (!other[0]) {
        shmem_long_atomic_fetch_nbi(other, flags, 0);
        for (int i = 0; i < 5; i++) /* under a seed, others run while these are delivered */
            shmem_long_atomic_inc(&flags[2], 0);
        shmem_barrier(me, 0, 1, words);
    }
    sink = shmem_long_g(data, 0); /* RACE */
}

CASE(store_after_a_put_to_oneself) /* cure: missing shmem_quiet between them */
{
    shmem_long_p(data, 1, me); /* RACE */
    fence_if_right();
    *(volatile long *)data = 2; /* RACE */
    sink = *(volatile long *)data;
}

CASE(load_after_a_put_to_oneself) /* cure: missing shmem_quiet between them */
{
    shmem_long_p(data, 1, me); /* RACE */
    right ? shmem_quiet() : shmem_fence();
    sink = data[0]; /* RACE */
}

CASE(fence_for_another_target) /* cure: a fence orders only writes to one PE */
{
    if (me == 0) {
        shmem_long_p(data, 1, 2); /* RACE */
        right ? shmem_quiet() : shmem_fence();
        shmem_long_atomic_set(flags, 1, 1);
    } else if (me == 1) {
        while (!shmem_long_test(flags, SHMEM_CMP_EQ, 1))
            continue;
        sink = shmem_long_g(data, 2); /* RACE */
    }
}

CASE(delivery_is_passed_on) /* cure: on PE 0 between the first and its flag */
{
    if (me == 0) {
        shmem_long_p(data, 1, 1); /* RACE */
        fence_if_right();
        shmem_long_atomic_inc(flags, 1);
        return;
    }
    shmem_long_wait_until(flags, SHMEM_CMP_EQ, 1);
    if (me < PES - 1)
        shmem_long_atomic_inc(flags, me + 1);
    else
        sink = shmem_long_g(data, 1); /* RACE */
}

CASE(signal_covers_only_its_data) /* cure: missing shmem_fence */
{
    if (me == 0) {
        shmem_long_p(other, 1, 1); /* RACE */
        fence_if_right();
        for (int i = 0; i < COUNT; i++)
            shmem_long_put_signal(&data[i], other, 1, signals, 1, SHMEM_SIGNAL_ADD, 1);
    } else if (me == 1) {
        shmem_signal_wait_until(signals, SHMEM_CMP_EQ, COUNT);
        for (int i = 0; i < COUNT; i++)
            sink = data[i];
        sink = other[0]; /* RACE */
    }
}

CASE(wrong_signal) /* cure: data\[0\], on PE 1 */
{
    if (me == 0) {
        shmem_long_put_signal(data, other, 1, signals, 1, SHMEM_SIGNAL_SET, 1); /* RACE */
        shmem_long_put_signal(data + 1, other, 1, signals + 1, 1, SHMEM_SIGNAL_SET, 1);
    } else if (me == 1) {
        shmem_signal_wait_until(&signals[right ? 0 : 1], SHMEM_CMP_EQ, 1);
        sink = data[0]; /* RACE */
    }
}

CASE(flag_inside_a_put) /* cure: missing shmem_fence */
{
    const long message[2] = {1, 1};
    if (me == 0)
        shmem_long_put(data, message, 2, 1); /* RACE */
    if (me == 1) {
        shmem_long_wait_until_all(data, 2, (int[]){!right, 0}, SHMEM_CMP_EQ, 1);
        sink = data[1];
        sink = data[0]; /* RACE */
    }
}

CASE(any_and_some) /* cure: data\[3\], on PE 0 */
{
    if (me > 0) {
        shmem_long_p(&data[me], 1, 0); /* RACE */
        shmem_fence();
        shmem_long_atomic_set(&flags[me], 1, 0);
        return;
    }
    int seen[PES] = {1, 0, 0, !right};
    size_t found[PES];
    const size_t first = shmem_long_wait_until_any(flags, PES, seen, SHMEM_CMP_EQ, 1);
    seen[first] = 1;
    for (size_t count;
         (count = shmem_long_wait_until_some(flags, PES, found, seen, SHMEM_CMP_EQ, 1));)
        while (count-- > 0)
            seen[found[count]] = 1;
    for (int pe = 1; pe < PES; pe++)
        sink = data[pe]; /* RACE */
}

CASE(overwritten_without_an_answer) /* cure: data\[0\], on PE 1 */
{
    for (long round = 1; round <= 3; round++) {
        if (me == 0) {
            shmem_long_p(data, round, 1); /* RACE */
            shmem_fence();
            shmem_long_p(flags, round, 1);
            shmem_long_wait_until(flags, SHMEM_CMP_GE, round);
        } else if (me == 1) {
            shmem_long_wait_until(flags, SHMEM_CMP_GE, round);
            if (!right)
                shmem_long_atomic_set(flags, round, 0);
            sink = data[0]; /* RACE */
            if (right)
                shmem_long_atomic_set(flags, round, 0);
            else
                shmem_long_wait_until(flags, SHMEM_CMP_GE, round + 1);
        }
    }
}

CASE(lock_of_atomics) /* cure: on PE 0 */
{
    while (shmem_long_atomic_compare_swap(flags, 0, me + 1, 1) != 0)
        continue;
    const long seen = shmem_long_g(data, 0); /* RACE */
    shmem_long_p(data, seen + 1, 0);         /* RACE */
    right ? shmem_quiet() : shmem_fence();
    shmem_long_atomic_set(flags, 0, 1);
}

CASE(last_to_arrive) /* cure: missing shmem_ */
{
    shmem_long_p(&data[me], 1, 0); /* RACE */
    fence_if_right();
    if (shmem_long_atomic_fetch_inc(flags, 0) == PES - 1)
        shmem_long_get(other, data, PES, 0); /* RACE */
}

CASE(lock_and_a_context) /* cure: missing shmem_ctx_quiet */
{
    shmem_ctx_t context;
    EXPECT_EQ(shmem_ctx_create(0, &context), 0);
    while (shmem_test_lock(&lock))
        continue;
    shmem_ctx_long_p(right ? SHMEM_CTX_DEFAULT : context, data, me, 0); /* RACE RACE */
    shmem_clear_lock(&lock);
}

CASE(quiet_of_one_pe) /* cure: missing shmem_quiet on PE 0 */
{
    if (me == 0) {
        shmem_long_p(data, 1, 1); /* RACE */
        shmem_pe_quiet((int[]){right ? 1 : 2}, 1);
    }
    shmem_sync_all();
    sink = data[0]; /* RACE */
}

CASE(get_after_a_fence) /* cure: missing shmem_quiet between them */
{
    if (me == 0) {
        shmem_long_p(data, 1, 1); /* RACE */
        right ? shmem_quiet() : shmem_fence();
        sink = shmem_long_g(data, 1); /* RACE */
    }
}

CASE(puts_to_one_place) /* cure: missing shmem_fence between them */
{
    shmem_long_p(&data[me], 1, 1); /* RACE */
    fence_if_right();
    shmem_long_put_nbi(&data[me], other, 1, 1); /* RACE */
}

CASE(team_and_its_context) /* cure: on PE 3 */
{
    shmem_team_t odd;
    shmem_ctx_t context;
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, 1, 2, 2, NULL, 0, &odd), 0);
    if (me == 1) {
        EXPECT_EQ(shmem_team_create_ctx(odd, 0, &context), 0);
        shmem_ctx_long_p(context, data, 1, 1); /* RACE */
        shmem_ctx_destroy(context);
    }
    if (me % 2)
        shmem_team_sync(odd);
    if (me == (right ? 3 : 2))
        sink = shmem_long_g(data, 3); /* RACE */
}

CASE(active_set) /* cure: nothing orders them */
{
    static long words[SHMEM_BARRIER_SYNC_SIZE];
    if (me == 0)
        shmem_long_p(data, 1, right ? 2 : 1); /* RACE */
    shmem_barrier(me % 2, 1, 2, words);
    sink = data[0]; /* RACE */
}

CASE(psync_set_too_late) /* cure: uses it as its pSync */
{
    static long words[SHMEM_BARRIER_SYNC_SIZE];
    words[0] = SHMEM_SYNC_VALUE; /* RACE */
    barrier_if_right();
    shmem_broadcast64(data, other, 1, 0, 0, 0, PES, words); /* RACE */
    if (right)
        words[0] = SHMEM_SYNC_VALUE;
}

CASE(broadcast_is_no_barrier) /* cure: nothing orders them */
{
    if (me == 1)
        data[0] = 1; /* RACE */
    shmem_long_broadcast(SHMEM_TEAM_WORLD, other, flags, 1, right ? 1 : 0);
    if (me == 2)
        sink = shmem_long_g(data, 1); /* RACE */
}

CASE(fetch_that_does_not_block) /* cure: may still be writing it */
{
    if (me == 0) {
        data[0] = 1;
        shmem_long_atomic_set(flags, 1, 0);
    }
    for (long seen = 0; me == 1 && !seen;) {
        shmem_long_atomic_fetch_nbi(other, flags, 0); /* RACE */
        right ? shmem_quiet() : shmem_fence();
        seen = other[0]; /* RACE */
    }
    if (me == 1)
        sink = shmem_long_g(data, 0);
}

CASE(source_is_free_after_an_answer) /* cure: may still be reading it */
{
    if (me == 0) {
        shmem_long_put_nbi(data, other, COUNT, 1); /* RACE */
        fence_if_right();
        shmem_long_atomic_set(flags, 1, 1);
    }
    if (me < 2)
        shmem_long_wait_until(flags, SHMEM_CMP_EQ, 1);
    if (me == 1)
        shmem_long_atomic_set(flags, 1, 0);
    other[COUNT / 2] = 1; /* RACE */
}

CASE(origin_has_exited) /* cure: nothing orders them */
{
    if (me == 0) {
        shmem_long_p(&data[right], 1, 1); /* RACE */
        exit(0);
    }
    usleep(100000);
    sink = data[0]; /* RACE */
}
