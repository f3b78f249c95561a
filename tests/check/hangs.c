/* Programs that never end, or crash. See hangs.txt. */
#include <assert.h>
#include <signal.h>

#include "scenario.h"
#include "tests/threads.h"
#include "tests/timer.h"

static int flag, flags[12];
static long locks[2], psync[2][SHMEM_SYNC_SIZE];
static struct {
    int pad;
    struct {
        uint64_t sent, arrived;
    } sides[2][3];
} halo;

SCENARIO(skipped_barrier)
{
    if (me != 1)
        shmem_barrier_all(); // barrier
    if (me == 0)
        shmem_int_p(&flag, 1, 1);
    if (me == 1)
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1); // wait
}

SCENARIO(extra_barrier)
{
    if (me % 2)
        shmem_barrier_all(); // barrier
}

SCENARIO(early_exit)
{
    if (me == 1)
        exit(0);
    shmem_malloc(8); // here
}

SCENARIO(lost_token)
{
    flag = -1;
    shmem_int_wait_until(&flag, SHMEM_CMP_GE, me); // wait
}

static void set_flag(int signal_number)
{
    flag = signal_number;
}

/* None of these will run the handler. */
SCENARIO(idle_timers)
{
    const long hour_ms = 3600 * 1000L;
    signal(SIGUSR1, set_flag);
    start_timer(CLOCK_MONOTONIC, SIGEV_SIGNAL, SIGUSR1, 0);
    start_timer(CLOCK_MONOTONIC, SIGEV_NONE, SIGUSR1, hour_ms);
    start_timer(CLOCK_PROCESS_CPUTIME_ID, SIGEV_SIGNAL, SIGUSR1, hour_ms);
    start_timer(CLOCK_MONOTONIC, SIGEV_SIGNAL, SIGALRM, hour_ms);
    start_timer(CLOCK_MONOTONIC, SIGEV_SIGNAL, SIGABRT, hour_ms);
    lost_token();
}

SCENARIO(lock_order)
{
    shmem_set_lock(&locks[me]);
    shmem_barrier_all();
    shmem_set_lock(&locks[1 - me]); // here
}

SCENARIO(lock_twice)
{
    if (me == 1) {
        shmem_set_lock(&locks[0]);
        shmem_set_lock(&locks[0]); // here
    }
}

SCENARIO(holder_exits)
{
    if (me == 2)
        shmem_set_lock(&locks[0]);
    shmem_barrier_all();
    if (me == 2)
        exit(0);
    shmem_set_lock(&locks[0]); // here
}

SCENARIO(every_kind_of_variable)
{
    static short inner;
    long *named = shmem_calloc(4, sizeof(long));
    long *plain = shmem_calloc(4, sizeof(long)); // made
    shmemx_set_name(named, "inbox");
    flags[1] = 7;
    if (me == 0)
        shmem_long_wait_until(&named[2], SHMEM_CMP_LT, -5); // named
    if (me == 1)
        shmem_long_wait_until(plain, SHMEM_CMP_NE, 0); // plain
    if (me == 2)
        shmem_signal_wait_until(&halo.sides[1][2].arrived, SHMEM_CMP_GT, 3); // member
    if (me == 3)
        shmem_int_wait_until_all(flags, 12, NULL, SHMEM_CMP_EQ, 7); // all
    if (me == 4)
        shmem_int_wait_until_any_vector(flags + 1, 2, NULL, SHMEM_CMP_EQ, (int[]){1, 2}); // any
    shmem_short_wait_until(&inner, SHMEM_CMP_EQ, 1);                                      // inner
}

SCENARIO(differing_psyncs)
{
    shmem_barrier(0, 0, pes, psync[me]); // here
}

SCENARIO(differing_active_sets)
{
    shmem_barrier(0, 0, me ? pes : 2, psync[0]); // here
}

static void *wait_for_flag(void *unused)
{
    shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1); // thread
    return unused;
}

SCENARIO(two_threads)
{
    if (me == 0) {
        start_thread(wait_for_flag, NULL);
        shmem_barrier_all(); // barrier
    }
}

SCENARIO(labelled_overrun)
{
    long *block = shmem_malloc(sizeof *block); // label
    shmemx_set_name(block, getenv("LABEL"));
    shmem_long_p(block + 1, 1, 0);
}

/* With sibling calls, the call becomes a jump, and its return address is in `tail_call`. */
static __attribute__((noinline)) void end_step(void)
{
    flag++;
    shmem_barrier_all(); // jump
}

SCENARIO(tail_call)
{
    if (me == 0)
        end_step();
    flag++;
}

static __attribute__((noinline)) void spin(void)
{
    /* clang-format off */
    while (!*(volatile int *)&flag) continue; // spin
    /* clang-format on */
}

SCENARIO(busy_loop)
{
    if (me > 0)
        spin();          // caller
    shmem_barrier_all(); // barrier
}

static __attribute__((noinline, no_sanitize("undefined"))) void store(volatile int *cell)
{
    *cell = 1; // store
}

static inline __attribute__((always_inline)) void update(volatile int *cell)
{
    store(cell); // inlined
}

SCENARIO(null_pointer)
{
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    printf("PE %d got this far\n", me);
    shmem_barrier_all();
    update(me == 1 % pes ? opaque(NULL) : &flag); // caller
    shmem_barrier_all();
}

SCENARIO(null_function)
{
    void (*volatile callback)(void) = NULL;
    if (me == 1)
        callback(); // NOLINT(clang-analyzer-core.CallAndMessage) // here
    shmem_barrier_all();
}

SCENARIO(failed_assertion)
{
    assert(me != 1); // here
    shmem_barrier_all();
}

static __attribute__((noinline)) int descend(volatile int *above)
{
    /* clang-format off */
    volatile int frame[256]; frame[0] = *above; return frame[0] ? descend(frame) + frame[0] : 0; // deep
    /* clang-format on */
}

SCENARIO(stack_overflow)
{
    flag = me;
    descend(&flag);
}

SCENARIO(fault_in_library)
{
    if (me == 1)
        shmem_int_get(opaque((void *)0x12340), flags, 12, 0); // here
    shmem_barrier_all();
}
