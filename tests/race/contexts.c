/* Contexts: their atomicity domains, their fences, and many of them on one word. */
#include "tests/race/cases.h"

enum {
    MANY = 50,
    ODD_ONE = 37
};

static shmem_ctx_t context_of(shmem_team_t team, long options)
{
    shmem_ctx_t context;
    EXPECT_EQ(shmem_team_create_ctx(team, options, &context), 0);
    return context;
}

CASE(signal_fetch_has_no_domain) /* cure: different atomicity domains */
{
    shmem_ctx_t shared = context_of(SHMEM_TEAM_SHARED, 0);
    const int set = SHMEM_SIGNAL_SET;
    if (me == 0)
        shmem_ctx_long_put_signal(shared, data, other, 1, signals, 1, set, 1); /* RACE */
    for (uint64_t seen = 0; me == 1 && !seen;)
        seen = right ? shmem_signal_fetch(signals) : shmem_atomic_fetch(signals, 1); /* RACE */
    sink = data[0];
}

CASE(signals_have_no_domain) /* cure: different atomicity domains */
{
    shmem_ctx_t shared = context_of(SHMEM_TEAM_SHARED, 0);
    if (me == 0)
        shmem_ctx_signal_add(shared, signals, 1, 1); /* RACE */
    else if (right)
        shmem_signal_add(signals, 1, 1);
    else
        shmem_uint64_atomic_add(signals, 1, 1); /* RACE */
}

CASE(fence_of_a_context_orders_stores) /* cure: on PE 0 between the first and its flag */
{
    shmem_ctx_t context = context_of(SHMEM_TEAM_WORLD, right ? 0 : SHMEM_CTX_NOSTORE);
    if (me == 0) {
        long *const flag = shmem_ptr(flags, 1);
        shmem_ctx_long_p(context, data, 1, 1); /* RACE */
        shmem_ctx_fence(context);
        shmem_ctx_long_p(context, other, 1, 1);
        __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
    } else if (me == 1) {
        shmem_long_wait_until(flags, SHMEM_CMP_EQ, 1);
        sink = data[0]; /* RACE */
    }
}

CASE(one_of_many_is_not_complete) /* cure: missing shmem_ctx_quiet */
{
    shmem_ctx_t contexts[MANY];
    for (int i = 0; i < MANY; i++) {
        contexts[i] = context_of(SHMEM_TEAM_WORLD, 0);
        shmem_ctx_long_atomic_inc(contexts[i], data, 1); /* RACE */
    }
    for (int i = 0; i < MANY; i++)
        if (right || me != 2 || i != ODD_ONE)
            shmem_ctx_quiet(contexts[i]);
    shmem_sync_all();
    sink = data[0]; /* RACE */
}

CASE(one_of_many_comes_late) /* cure: missing shmem_ctx_quiet */
{
    shmem_ctx_t contexts[MANY];
    if (me != 0)
        return;
    for (int i = 0; i < MANY; i++)
        contexts[i] = context_of(SHMEM_TEAM_WORLD, 0);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < MANY; i++)
            shmem_ctx_long_atomic_inc(contexts[i], data, 1); /* RACE */
        for (int i = 0; i < MANY; i++)
            if (right || round == 0 || i != ODD_ONE)
                shmem_ctx_quiet(contexts[i]);
        sink = shmem_long_g(data, 1); /* RACE */
    }
}

CASE(one_of_many_still_reads_its_source) /* cure: may still be reading it */
{
    static long slots[PES][MANY];
    shmem_ctx_t contexts[MANY];
    long source = 1;
    for (int i = 0; i < MANY; i++) {
        contexts[i] = context_of(SHMEM_TEAM_WORLD, 0);
        shmem_ctx_long_put_nbi(contexts[i], &slots[me][i], &source, 1, 1); /* RACE */
    }
    for (int i = 0; i < MANY; i++)
        if (right || i != ODD_ONE)
            shmem_ctx_destroy(contexts[i]);
    *(volatile long *)&source = 2; /* RACE */
}

CASE(one_of_many_lacks_its_fence) /* cure: missing shmem_ctx_fence */
{
    static long slots[MANY];
    for (int i = 0; me == 0 && i < MANY; i++) {
        shmem_ctx_t context = context_of(SHMEM_TEAM_WORLD, 0);
        shmem_ctx_long_p(context, &slots[i], 1, 1); /* RACE */
        if (right || i != ODD_ONE)
            shmem_ctx_fence(context);
        shmem_ctx_long_atomic_inc(context, flags, 1);
    }
    if (me == 1) {
        shmem_long_wait_until(flags, SHMEM_CMP_EQ, MANY);
        for (int i = 0; i < MANY; i++)
            sink = slots[i]; /* RACE */
    }
}
