/* Which bytes each kind of access touches, and which kinds conflict. */
#include "tests/race/cases.h"

CASE(neighbouring_bytes) /* cure: text\[5\], on PE 1 */
{
    static char text[16];
    if (me == 0)
        shmem_putmem(text + 3, "abc", 3, 1); /* RACE */
    text[2] = text[7] = 1;
    text[right ? 6 : 5] = 1; /* RACE */
}

CASE(unaligned_load) /* cure: reads it: a load */
{
    static struct __attribute__((packed, aligned(64))) {
        char before[61];
        int across;
        char after;
    } record;
    if (me == 0)
        shmem_char_p(&record.after - !right, 1, 1); /* RACE */
    sink = record.across;                           /* RACE */
}

enum {
    SWEPT = 1000
};

/* The second sweep finds its gates open, and is stamped by lines, with elements at both ends. */
static void sweep_beside_a_put(bool put_comes_first, int inside, int outside)
{
    static _Alignas(64) short swept[SWEPT];
    for (int round = 0; round < 2; round++) {
        shmem_barrier_all();
        if (round == 1 && (me == 1) == put_comes_first)
            usleep(10 * 1000);
        if (round == 1 && me == 0)
            shmem_short_p(&swept[right ? outside : inside], 1, 1); /* RACE sweep */
        long sum = 0;
        for (int i = 3; me == 1 && i < SWEPT - 3; i++)
            sum = sum * 3 % 7 + swept[i]; /* RACE sweep */
        sink = sum;
        shmem_quiet();
    }
}

CASE(sweep_start) /* cure: swept\[9\] */
{
    sweep_beside_a_put(false, 9, 2);
}

CASE(sweep_middle) /* cure: swept\[500\] */
{
    sweep_beside_a_put(false, 500, 2);
}

CASE(sweep_middle_after_the_put) /* cure: swept\[500\] */
{
    sweep_beside_a_put(true, 500, 2);
}

CASE(sweep_end) /* cure: swept\[996\] */
{
    sweep_beside_a_put(false, SWEPT - 4, SWEPT - 3);
}

CASE(gate_that_was_open) /* cure: a store */
{
    for (int round = 0; round < 2; round++) {
        shmem_barrier_all();
        if (me == 0 && round == 1)
            sink = shmem_long_g(&data[right ? COUNT - 1 : 7], 1); /* RACE */
        for (int i = 0; i < COUNT - 1; i++)
            data[i] = round; /* RACE */
    }
}

CASE(strides) /* cure: data\[6\], on PE 2 */
{
    if (me == 0)
        shmem_long_iput(data, other, 2, 1, 4, 2); /* RACE */
    if (me == 1)
        shmem_long_iget(other, data + (right ? 1 : 3), 1, right ? 2 : 3, 3, 2); /* RACE */
}

CASE(blocks) /* cure: data\[12\], on PE 1 */
{
    if (me == 0)
        shmem_long_ibput(data, other, 10, 3, 3, 3, 1); /* RACE */
    sink = data[right ? 13 : 12];                      /* RACE */
}

CASE(atomic_and_store) /* cure: an atomic is safe only against other atomics */
{
    if (me == 0)
        data[0] = 0; /* RACE */
    barrier_if_right();
    shmem_long_atomic_inc(data, me == 0 ? 1 : 0); /* RACE */
}

CASE(atomics_of_two_types) /* cure: atomics of different types */
{
    if (me == 0)
        shmem_int_atomic_inc((int *)data, 0); /* RACE */
    barrier_if_right();
    if (me > 0)
        shmem_long_atomic_inc(data, 0); /* RACE */
}

CASE(atomics_of_two_domains) /* cure: different atomicity domains */
{
    shmem_team_t team;
    shmem_ctx_t context;
    EXPECT_EQ(shmem_team_split_strided(right ? SHMEM_TEAM_WORLD : SHMEM_TEAM_SHARED, 0, 1, PES,
                                       NULL, 0, &team),
              0);
    EXPECT_EQ(shmem_team_create_ctx(team, 0, &context), 0);
    if (me == 0)
        shmem_ctx_long_atomic_inc(context, data, 0); /* RACE */
    else
        shmem_long_atomic_inc(data, 0); /* RACE */
    shmem_team_destroy(team);
}

CASE(lock_cleared_by_hand) /* cure: only the lock routines */
{
    if (me == 0)
        lock = 0; /* RACE */
    barrier_if_right();
    if (me == 1) {
        shmem_set_lock(&lock); /* RACE */
        shmem_long_wait_until(flags, SHMEM_CMP_EQ, 1);
        shmem_clear_lock(&lock);
    }
    if (me == 0)
        shmem_long_atomic_set(flags, 1, 1);
}

CASE(source_of_a_reduction) /* cure: shmem_long_sum_reduce */
{
    shmem_long_atomic_inc(data, (me + 1) % PES); /* RACE */
    barrier_if_right();
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, other, data, 1); /* RACE */
}

CASE(dest_of_a_collect) /* cure: data\[9\], on PE 1 */
{
    shmem_long_collect(SHMEM_TEAM_WORLD, data, other, (size_t)me + 1); /* RACE */
    if (me == 0)
        sink = shmem_long_g(&data[right ? 10 : 9], 1); /* RACE */
}

CASE(dest_of_a_strided_alltoall) /* cure: data\[21\], on PE 1 */
{
    shmem_long_alltoalls(SHMEM_TEAM_WORLD, data, other, 3, 2, 2); /* RACE */
    if (me == 0)
        shmem_long_p(&data[right ? 20 : 21], 1, 1); /* RACE */
}

CASE(block_freed_too_soon) /* cure: 8 bytes into a 64-byte block allocated at accesses.c */
{
    shmem_ctx_t context;
    EXPECT_EQ(shmem_ctx_create(0, &context), 0);
    long *block = shmem_malloc(64);
    if (me == 0)
        shmem_ctx_long_p(right ? SHMEM_CTX_DEFAULT : context, block + 1, 1, 1); /* RACE */
    shmem_free(block);                                                          /* RACE */
}

CASE(store_through_a_pointer) /* cure: writes it: a store */
{
    if (me == 0)
        *(long *)shmem_ptr(data, 1) = 1; /* RACE */
    if (right)
        shmem_sync_all();
    sink = data[0]; /* RACE */
}

CASE(flag_through_a_pointer) /* cure: missing shmem_fence */
{
    if (me == 0) {
        shmem_long_p(data, 1, 1); /* RACE */
        fence_if_right();
        __atomic_store_n((long *)shmem_ptr(flags, 1), 1, __ATOMIC_RELEASE);
    }
    while (me == 1 && !__atomic_load_n(flags, __ATOMIC_ACQUIRE))
        shmem_quiet(); /* under a seed, a PE must call the library to pass its turn on */
    sink = data[0];    /* RACE */
}

CASE(buffer_on_the_stack) /* cure: a buffer in the stack of PE */
{
    long buffer[COUNT] = {0};
    shmem_long_get_nbi(buffer, data, COUNT / 2, 0); /* RACE */
    sink = buffer[COUNT / 2 - !right];              /* RACE */
    shmem_quiet();
}

CASE(buffer_freed) /* cure: writes it: free */
{
    long *const buffer = calloc(100000, sizeof *buffer), *const block = shmem_malloc(800000);
    shmem_long_put_nbi(block, buffer + 1, 99999, (me + 1) % PES); /* RACE */
    if (right)
        shmem_quiet();
    free(buffer); /* RACE */
}

CASE(buffer_read_by_another_pe) /* cure: may still be writing it */
{
    if (me == 0)
        shmem_long_get_nbi(other, data, 1, 1); /* RACE */
    right ? shmem_barrier_all() : shmem_sync_all();
    if (me == 2)
        sink = shmem_long_g(other, 0); /* RACE */
    shmem_sync_all();
}

CASE(copied_out) /* cure: reads it: memcpy */
{
    if (me == 0)
        shmem_long_p(&data[2], 1, 1);                    /* RACE */
    memcpy(other, data, (right ? 2 : 3) * sizeof(long)); /* RACE */
}

CASE(cleared) /* cure: writes it: memset */
{
    memset(data, 0, sizeof(long)); /* RACE */
    barrier_if_right();
    if (me == 0)
        shmem_long_p(data, 1, 1); /* RACE */
}

CASE(printed) /* cure: reads it: snprintf */
{
    static char text[16] = "hello";
    char line[64];
    if (me == 0)
        shmem_char_p(&text[right ? 6 : 5], 0, 1);                  /* RACE */
    snprintf(line, sizeof line, "%f %ld %s", 1.0, (long)me, text); /* RACE */
    EXPECT(strstr(line, " hello"));
}

CASE(structure_assigned) /* cure: on PE 1 */
{
    static struct {
        long words[COUNT];
    } from, to;
    if (me == 0)
        shmem_long_p(&from.words[COUNT - 1], 1, 1); /* RACE */
    barrier_if_right();
    to = from; /* RACE */
    shmem_barrier_all();
    sink = shmem_long_g(to.words, 0);
}
