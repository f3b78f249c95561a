/* A tick's handler reads /proc just before it begins to trace a loop. Each scenario disturbs that.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/check/scenario.h"
#include "tests/clock.h"

static volatile int flag, disturbances;
static __thread void (*volatile disturb)(void);
static sigjmp_buf escape;
static sigset_t blocked_in_handler;

ssize_t read(int fd, void *buffer, size_t bytes)
{
    if (disturb) {
        disturbances++;
        disturb();
    }
    return syscall(SYS_read, fd, buffer, bytes);
}

/* PE 1 can end the loop only once it has been traced, and has a poll point. */
static void poll_while(void (*disturbance)(void))
{
    if (me == 1) {
        shmem_int_wait_until((int *)&flag, SHMEM_CMP_EQ, 1);
        usleep(100 * 1000);
        shmem_int_atomic_set((int *)&flag, 1, 0);
        return;
    }
    shmem_int_atomic_set((int *)&flag, 1, 1);
    shmem_quiet();
    disturb = disturbance;
    (void)sigsetjmp(escape, false);
    while (!flag)
        continue;
    disturb = NULL;
    EXPECT(disturbances > 0);
}

static void outlast_ticks(int signal_number)
{
    (void)signal_number;
    const long long end = nanoseconds(CLOCK_THREAD_CPUTIME_ID) + 25 * 1000 * 1000;
    while (nanoseconds(CLOCK_THREAD_CPUTIME_ID) < end)
        continue;
}

static void read_slowly(void)
{
    static volatile bool is_reading;
    EXPECT(!is_reading);
    is_reading = true;
    if (disturbances <= 2)
        outlast_ticks(0);
    is_reading = false;
}

/* As on a busy machine. The next tick must not interrupt it. */
SCENARIO(slow_tick)
{
    poll_while(read_slowly);
}

static void raise_signal(void)
{
    raise(SIGUSR1);
}

SCENARIO(slow_handler)
{
    signal(SIGUSR1, outlast_ticks);
    poll_while(raise_signal);
}

static void jump(int signal_number)
{
    disturb = NULL;
    siglongjmp(escape, signal_number);
}

SCENARIO(handler_that_jumps)
{
    signal(SIGUSR1, jump);
    poll_while(raise_signal);
}

static void note_mask(int signal_number)
{
    (void)signal_number;
    sigprocmask(SIG_BLOCK, NULL, &blocked_in_handler);
}

SCENARIO(handler_of_traps)
{
    signal(SIGTRAP, note_mask);
    signal(SIGUSR1, SIG_IGN);
    poll_while(raise_signal);
    sigfillset(&blocked_in_handler);
    raise(SIGTRAP);
    EXPECT(!sigismember(&blocked_in_handler, SIGALRM));
}

SCENARIO(trap_after_a_jump)
{
    signal(SIGTRAP, note_mask);
    signal(SIGUSR1, jump);
    sigfillset(&blocked_in_handler);
    if (sigsetjmp(escape, true) == 0)
        for (disturb = raise_signal;;)
            continue;
    raise(SIGTRAP);
    EXPECT(!sigismember(&blocked_in_handler, SIGALRM));
}
