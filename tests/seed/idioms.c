/* Correct ways to pass data on, each of which must work under any seed. The argument picks one. */
#include <sched.h>
#include <sys/syscall.h>
#include <time.h>

#include "tests/api/job.h"
#include "tests/named_cases.h"
#include "tests/threads.h"

enum {
    LENGTH = 300,
    LAPS = 4
};

static long data[LENGTH], source[LENGTH], flag, counter, lock, lap;
static uint64_t signal_word;

static void fill_source(void)
{
    for (int i = 0; i < LENGTH; i++)
        source[i] = (lap * pes + me) * LENGTH + i;
}

static void expect_data(void)
{
    for (int i = 0; i < LENGTH; i++)
        EXPECT_EQ(data[i], (lap * pes + left) * LENGTH + i);
}

static void send_and_flag(void)
{
    for (int i = 0; i < LENGTH; i++)
        shmem_long_p(&data[i], source[i], right);
    shmem_fence();
    shmem_long_atomic_set(&flag, lap, right);
}

NAMED_CASE(by_wait)
{
    send_and_flag();
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, lap);
}

NAMED_CASE(by_test)
{
    send_and_flag();
    while (!shmem_long_test(&flag, SHMEM_CMP_EQ, lap))
        continue;
}

NAMED_CASE(by_fetch)
{
    shmem_long_put_nbi(data, source, LENGTH, right);
    shmem_fence();
    shmem_long_atomic_swap(&flag, lap, right);
    while (shmem_long_atomic_fetch(&flag, me) != lap)
        continue;
}

NAMED_CASE(by_signal)
{
    shmem_long_put_signal_nbi(data, source, LENGTH, &signal_word, 1, SHMEM_SIGNAL_ADD, right);
    shmem_signal_wait_until(&signal_word, SHMEM_CMP_EQ, (uint64_t)lap);
}

NAMED_CASE(by_pointer)
{
    long *const far_flag = shmem_ptr(&flag, right);
    shmem_long_put(data, source, LENGTH, right);
    shmem_fence();
    __atomic_store_n(far_flag, lap, __ATOMIC_RELEASE);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, lap);
}

NAMED_CASE(by_late_pointer)
{
    shmem_long_put(data, source, LENGTH, right);
    shmem_fence();
    __atomic_store_n((long *)shmem_ptr(&flag, right), lap, __ATOMIC_RELEASE);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, lap);
}

NAMED_CASE(by_context)
{
    shmem_ctx_t context;
    EXPECT_EQ(shmem_ctx_create(0, &context), 0);
    shmem_ctx_long_put_nbi(context, data, source, LENGTH, right);
    if (lap % 2)
        shmem_ctx_pe_quiet(context, &right, 1);
    else
        shmem_ctx_destroy(context);
    shmem_sync_all();
}

NAMED_CASE(by_lock)
{
    shmem_set_lock(&lock);
    shmem_long_p(&counter, shmem_long_g(&counter, 0) + 1, 0);
    shmem_clear_lock(&lock);
    shmem_barrier_all();
    EXPECT_EQ(shmem_long_g(&counter, 0), lap * pes);
    shmem_long_get_nbi(data, source, LENGTH, left);
    shmem_quiet();
}

NAMED_CASE(by_spin)
{
    send_and_flag();
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != lap)
        continue;
}

NAMED_CASE(by_nap)
{
    send_and_flag();
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != lap)
        usleep(1000);
}

NAMED_CASE(by_yield)
{
    send_and_flag();
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != lap)
        sched_yield();
}

NAMED_CASE(by_system_call)
{
    send_and_flag();
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != lap)
        syscall(SYS_sched_yield);
}

NAMED_CASE(by_clock)
{
    send_and_flag();
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != lap)
        EXPECT(clock() != (clock_t)-1);
}

NAMED_CASE(by_quiet)
{
    send_and_flag();
    while (__atomic_load_n(&flag, __ATOMIC_ACQUIRE) != lap) {
        shmem_quiet();
        sched_yield();
    }
}

static void *send_from_thread(void *unused)
{
    send_and_flag();
    return unused;
}

NAMED_CASE(by_thread)
{
    const pthread_t thread = start_thread(send_from_thread, NULL);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, lap);
    pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
    start_threaded_job();
    EXPECT(argc == 2 && find_case(argv[1]));
    for (lap = 1; lap <= LAPS; lap++) {
        fill_source();
        find_case(argv[1])->run();
        expect_data();
        shmem_barrier_all();
    }
    return finish_job();
}
