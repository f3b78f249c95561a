/* Correct ways to pass data on, each of which must work under any seed. The argument picks one. */
#include <pthread.h>
#include <sched.h>
#include <shmem.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "tests/expect.h"

enum {
    LENGTH = 300,
    ROUNDS = 4
};

static long data[LENGTH], source[LENGTH], flag, counter, lock;
static uint64_t signal_word;
static int me, pes, right, left;

static void fill_source(long round)
{
    for (int i = 0; i < LENGTH; i++)
        source[i] = (round * pes + me) * LENGTH + i;
}

static void expect_data(long round)
{
    for (int i = 0; i < LENGTH; i++)
        EXPECT_EQ(data[i], (round * pes + left) * LENGTH + i);
}

static void send_and_flag(long round)
{
    for (int i = 0; i < LENGTH; i++)
        shmem_long_p(&data[i], source[i], right);
    shmem_fence();
    shmem_long_atomic_set(&flag, round, right);
}

static void by_wait(long round)
{
    send_and_flag(round);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, round);
}

static void by_test(long round)
{
    send_and_flag(round);
    while (!shmem_long_test(&flag, SHMEM_CMP_EQ, round))
        continue;
}

static void by_fetching_atomics(long round)
{
    shmem_long_put_nbi(data, source, LENGTH, right);
    shmem_fence();
    shmem_long_atomic_swap(&flag, round, right);
    while (shmem_long_atomic_fetch(&flag, me) != round)
        continue;
}

static void by_signal(long round)
{
    shmem_long_put_signal_nbi(data, source, LENGTH, &signal_word, 1, SHMEM_SIGNAL_ADD, right);
    shmem_signal_wait_until(&signal_word, SHMEM_CMP_EQ, (uint64_t)round);
}

static void by_pointer(long round)
{
    long *const far_flag = shmem_ptr(&flag, right);
    shmem_long_put(data, source, LENGTH, right);
    shmem_fence();
    __atomic_store_n(far_flag, round, __ATOMIC_RELEASE);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, round);
}

static void by_late_pointer(long round)
{
    shmem_long_put(data, source, LENGTH, right);
    shmem_fence();
    __atomic_store_n((long *)shmem_ptr(&flag, right), round, __ATOMIC_RELEASE);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, round);
}

static void by_context(long round)
{
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_ctx_create(0, &ctx), 0);
    shmem_ctx_long_put_nbi(ctx, data, source, LENGTH, right);
    if (round % 2)
        shmem_ctx_pe_quiet(ctx, &right, 1);
    else
        shmem_ctx_destroy(ctx);
    shmem_sync_all();
}

static void by_get_under_lock(long round)
{
    shmem_set_lock(&lock);
    shmem_long_p(&counter, shmem_long_g(&counter, 0) + 1, 0);
    shmem_clear_lock(&lock);
    shmem_barrier_all();
    EXPECT_EQ(shmem_long_g(&counter, 0), round * pes);
    shmem_long_get_nbi(data, source, LENGTH, left);
    shmem_quiet();
}

static void by_spinning(long round)
{
    send_and_flag(round);
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != round)
        continue;
}

static void by_napping(long round)
{
    send_and_flag(round);
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != round)
        usleep(1000);
}

static void by_yielding(long round)
{
    send_and_flag(round);
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != round)
        sched_yield();
}

static void by_system_call(long round)
{
    send_and_flag(round);
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != round)
        syscall(SYS_sched_yield);
}

static void by_the_clock(long round)
{
    send_and_flag(round);
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != round)
        EXPECT(clock() != (clock_t)-1);
}

static void by_quiet_and_yield(long round)
{
    send_and_flag(round);
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != round) {
        shmem_quiet();
        sched_yield();
    }
}

static void *send_from_thread(void *round)
{
    send_and_flag(*(const long *)round);
    return NULL;
}

static void by_thread(long round)
{
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, send_from_thread, &round), 0);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, round);
    pthread_join(thread, NULL);
}

static const struct {
    const char *name;
    void (*pass_right)(long round);
} idioms[] = {
    {"wait", by_wait},
    {"test", by_test},
    {"fetch", by_fetching_atomics},
    {"signal", by_signal},
    {"pointer", by_pointer},
    {"context", by_context},
    {"lock", by_get_under_lock},
    {"spin", by_spinning},
    {"nap", by_napping},
    {"yield", by_yielding},
    {"system_call", by_system_call},
    {"clock", by_the_clock},
    {"quiet", by_quiet_and_yield},
    {"thread", by_thread},
    {"late_pointer", by_late_pointer},
};

int main(int argc, char **argv)
{
    int level;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    me = shmem_my_pe();
    pes = shmem_n_pes();
    right = (me + 1) % pes;
    left = (me + pes - 1) % pes;
    size_t chosen = 0;
    EXPECT_EQ(argc, 2);
    while (strcmp(idioms[chosen].name, argv[1]) != 0)
        EXPECT(++chosen < sizeof idioms / sizeof *idioms);
    for (long round = 1; round <= ROUNDS; round++) {
        fill_source(round);
        idioms[chosen].pass_right(round);
        expect_data(round);
        shmem_barrier_all();
    }
    shmem_finalize();
    return 0;
}
