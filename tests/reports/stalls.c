/* Jobs that poll for ever, and slow ones that must not be taken for them. See stalls.test. */
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/check/scenario.h"
#include "tests/timer.h"

/* The sanitizers would make these loops too long to follow. */
#define PLAIN __attribute__((no_sanitize("address", "undefined"), noinline))

static long credit, credits[64];
static volatile int flag;
static volatile double sink;

/* Each PE is in a different kind of loop. */
/* clang-format off */
SCENARIO(routines)
{
    int *inbox = shmem_calloc(4, sizeof *inbox); // made
    credit = -me;
    shmem_barrier_all();
    long tries = 0;
    while (me == 0 && !shmem_long_test(&credit, SHMEM_CMP_GT, 0)) usleep(2000); // test
    while (me == 1 && shmem_long_atomic_fetch(&credit, 3) < 0) { tries++; usleep(2000); } // fetch
    while (me == 2 && shmem_int_g(&inbox[2], 0) == 0) usleep(2000); // get
    shmem_barrier_all(); // barrier
    credit = tries;
}

SCENARIO(polls_a_suppressed_block)
{
    int *outbox = shmem_calloc(1, sizeof *outbox);
    shmemx_set_name(outbox, "outbox");
    while (me == 1 && !shmem_int_test(outbox, SHMEM_CMP_GT, 0)) usleep(2000);
}

PLAIN static void delay(void)
{
    for (volatile int i = 0; i < 50000; i++) continue;
    usleep(2000);
}

PLAIN static bool has_any_credit(void)
{
    for (int i = 0; i < 64; i++)
        if (((volatile long *)credits)[i] > 0) return true; // all
    return false;
}

SCENARIO(pauses)
{
    while (me == 0 && !flag) poll(NULL, 0, 2); // poll
    while (me == 1 && !flag) select(0, NULL, NULL, NULL, &(struct timeval){0, 2000}); // select
    while (me == 2 && !flag) delay(); // delay
    for (long tries = 0; me == 3 && !has_any_credit(); usleep(2000)) credit = ++tries;
}

SCENARIO(busy_test)
{
    for (int i = 0; me == 1 && !shmem_long_test(&credits[i], SHMEM_CMP_GT, 0);) i = (i + 1) % 3; // sweep
}

SCENARIO(plain_load)
{
    long spins = 0;
    while (me == 1 && !flag) spins++; // load
    credit = spins;
}

SCENARIO(through_a_pointer)
{
    const volatile long *remote = shmem_ptr(&credits[3], 0);
    while (me == 1 && *remote == 0) usleep(2000); // pointer
}

SCENARIO(c_atomics)
{
    static int lock = 1;
    while (me == 0 && __atomic_load_n(&credit, __ATOMIC_ACQUIRE) == 0) usleep(2000); // acquire
    while (me == 1 && __atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) usleep(2000); // exchange
    while (me == 2 && !__sync_bool_compare_and_swap(&lock, 0, 1)) usleep(2000); // swap
    static char byte = 1;
    while (me == 3 && __atomic_test_and_set(&byte, __ATOMIC_ACQUIRE)) usleep(2000); // byte
    while (me == 4 && __atomic_fetch_or(&lock, 1, __ATOMIC_ACQUIRE)) usleep(2000); // word
    while (me == 5 && __atomic_fetch_or(&lock, 1, __ATOMIC_ACQUIRE) & 1) usleep(2000); // bit
    while (me == 6 && __sync_fetch_and_add(&lock, 0)) usleep(2000); // zero
}

/* At -O2 only the flags show the result. The linker's mark must not hide the variable's name. */
SCENARIO(c_atomics_by_flags)
{
    static int lock = 1, nothing __attribute__((section("marked"), used));
    extern int mark __asm__("__start_marked");
    while (me == 0 && __sync_add_and_fetch(&mark, 0) == 0) usleep(2000); // plus
    while (me == 1 && __sync_or_and_fetch(&mark, 0) == 0) usleep(2000); // union
    while (me == 2 && __sync_and_and_fetch(&lock, 1)) usleep(2000); // mask
    for (int seen = 0; me == 3 && !seen; usleep(2000)) { seen = flag; __sync_fetch_and_or(&lock, 1); if (seen) return; } // beside
    for (; me == 4; usleep(2000)) { const int sum = __sync_add_and_fetch(&mark, 0); flag = 1; if (sum) return; } // apart
    for (volatile int done = me != 5; !done;) __sync_synchronize(); // fence
}

SCENARIO(old_queries)
{
    while (!flag && _my_pe() < _num_pes()) usleep(2000); // queries
}

SCENARIO(alone)
{
    while (!shmem_long_test(&credit, SHMEM_CMP_GT, 0)) usleep(2000);
}

SCENARIO(yields)
{
    while (me == 1 && !flag) sched_yield(); // yield
}
/* clang-format on */

/* The rest run until the test ends them. In each, all but PE 1 wait. */

SCENARIO(counts_to_a_limit)
{
    for (unsigned long long i = 0; me == 1 && !flag && i < 1ULL << 60; i++)
        usleep(2000);
}

/* In one instruction, so that no register ever holds the count. */
SCENARIO(counts_in_the_heap)
{
    long *tries = calloc(1, sizeof *tries);
    while (me == 1 && !flag && __atomic_sub_fetch(tries, 1, __ATOMIC_RELAXED) != 0)
        usleep(2000);
    free(tries);
}

/* Only the result shows the count, which is on a PE that awaits something else. */
SCENARIO(takes_tasks)
{
    while (me == 1 && shmem_long_atomic_fetch_add(&credit, 1, 0) < 1L << 30)
        usleep(2000);
}

SCENARIO(delays_to_a_limit)
{
    for (unsigned long long i = 0; me == 1 && !flag && i < 1ULL << 60; i++)
        delay();
}

SCENARIO(polls_its_input)
{
    while (me == 0 && !flag && poll(&(struct pollfd){.events = POLLIN}, 1, 2) == 0)
        continue;
}

SCENARIO(computes_between_tests)
{
    for (double x = 1; me == 1 && !shmem_long_test(&credit, SHMEM_CMP_GT, 0); usleep(2000))
        sink = x = x * 1.0000001 + 0.1;
}

SCENARIO(computes)
{
    for (long i = 0; me == 1 && !flag; i++)
        credits[i % 8] += i;
}

SCENARIO(watches_the_clock)
{
    const time_t end = time(NULL) + 1000;
    while (me == 1 && !flag && time(NULL) < end)
        usleep(2000);
}

SCENARIO(sleeps)
{
    if (me == 1)
        sleep(1000);
}

SCENARIO(sleeps_in_a_loop)
{
    if (me != 1)
        return;
    for (;;)
        usleep(2000);
}

SCENARIO(reads_input)
{
    if (me == 0)
        getchar();
}

SCENARIO(polls_a_child)
{
    if (me == 1 && fork() == 0)
        _exit((int)sleep(1000));
    while (me == 1 && !flag && waitpid(-1, NULL, WNOHANG) == 0)
        usleep(2000);
}

static void set_flag(int number)
{
    flag = number;
}

SCENARIO(polls_for_an_alarm)
{
    signal(SIGALRM, set_flag);
    alarm(1000);
    while (me == 1 && !flag)
        usleep(2000);
}

SCENARIO(polls_for_a_timer_of_its_own)
{
    signal(SIGQUIT, set_flag);
    start_timer(CLOCK_MONOTONIC, SIGEV_SIGNAL, SIGQUIT, 1000 * 1000L);
    while (me == 1 && !flag)
        usleep(2000);
}

SCENARIO(polls_beside_a_wait_for_a_timer)
{
    if (me == 0) {
        signal(SIGUSR1, set_flag);
        start_timer(CLOCK_MONOTONIC, SIGEV_SIGNAL, SIGUSR1, 1000 * 1000L);
        shmem_int_wait_until((int *)&flag, SHMEM_CMP_NE, 0);
    }
    while (!flag)
        usleep(2000);
}

/* Neither timer will run a handler. */
SCENARIO(has_a_watchdog)
{
    signal(SIGUSR1, set_flag);
    start_timer(CLOCK_MONOTONIC, SIGEV_NONE, SIGUSR1, 1000 * 1000L);
    start_timer(CLOCK_MONOTONIC, SIGEV_SIGNAL, SIGALRM, 1000 * 1000L);
    while (me == 1 && !flag)
        usleep(2000);
}

SCENARIO(is_stopped)
{
    if (me == 0)
        raise(SIGSTOP);
    while (me == 1 && !flag)
        usleep(2000);
}

/* Whenever it is looked at, each PE is most likely polling. */
SCENARIO(passes_a_token)
{
    for (int round = 0; round < 1 << 30; round++) {
        while ((me > 0 || round > 0) && !flag)
            usleep(20000);
        flag = 0;
        shmem_int_p((int *)&flag, 1, (me + 1) % pes);
    }
}

/* Its own state repeats, but what PE 0 waits for comes nearer. */
SCENARIO(adds_to_an_awaited_total)
{
    if (me == 0)
        shmem_long_wait_until(&credit, SHMEM_CMP_GT, 1000 * 1000);
    for (; me == 1 && !flag; usleep(2000))
        shmem_long_atomic_fetch_add(&credit, 1, 0);
}

static void *shared_mapping(void)
{
    return mmap(NULL, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

/* Another process could post it. From outside, this looks like a turn under --seed. */
SCENARIO(awaits_a_shared_semaphore)
{
    sem_t *semaphore = shared_mapping();
    if (me == 1 && sem_init(semaphore, 1, 0) == 0)
        sem_wait(semaphore);
}

SCENARIO(polls_a_shared_mapping)
{
    const volatile int *done = shared_mapping();
    while (me == 1 && !flag && !*done)
        usleep(2000);
}

SCENARIO(loads_a_shared_mapping_atomically)
{
    const int *done = shared_mapping();
    while (me == 1 && !flag && !__atomic_load_n(done, __ATOMIC_ACQUIRE))
        usleep(2000);
}

SCENARIO(adds_nothing_to_a_shared_mapping)
{
    int *const done = shared_mapping();
    while (me == 1 && !flag && !__sync_fetch_and_add(done, 0))
        usleep(2000);
}

/* At -O2 the product comes between the atomic and the test of its flags. */
SCENARIO(multiplies_and_polls_a_shared_mapping)
{
    int *const done = shared_mapping();
    for (const double factor = sink + pes; me == 1 && !flag; usleep(2000)) {
        const int sum = __sync_add_and_fetch(done, 0);
        sink = sink * factor;
        if (sum)
            return;
    }
}

SCENARIO(sets_a_shared_mapping)
{
    void *const lock = memset(shared_mapping(), 1, 1);
    while (me == 1 && !flag && __atomic_test_and_set(lock, __ATOMIC_ACQUIRE))
        usleep(2000);
}

SCENARIO(masks_a_shared_mapping)
{
    int *const lock = memset(shared_mapping(), 1, 1);
    while (me == 1 && !flag && __sync_and_and_fetch(lock, 1))
        usleep(2000);
}

SCENARIO(counts_in_a_shared_mapping)
{
    int *const beats = shared_mapping();
    while (me == 1 && !flag) {
        __atomic_fetch_add(beats, 1, __ATOMIC_RELAXED);
        usleep(2000);
    }
}

SCENARIO(counts_atomically_to_a_limit)
{
    long *const tries = shmem_calloc(1, sizeof *tries);
    while (me == 1 && __atomic_fetch_add(tries, 1, __ATOMIC_RELAXED) < 1L << 30)
        usleep(2000);
}

/* That is no poll of the mesh, although --race's own test reads a global. */
SCENARIO(naps_on_private_memory)
{
    int *const done = opaque(calloc(1, sizeof *done));
    if (me == 1)
        while (!*done)
            usleep(2000);
    free(done);
}

SCENARIO(polls_for_a_profiling_timer)
{
    signal(SIGPROF, set_flag);
    while (me == 1 && !flag)
        usleep(2000);
}

SCENARIO(resumes)
{
    signal(SIGUSR1, set_flag);
    while (!flag)
        usleep(2000);
}
