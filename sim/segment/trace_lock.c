#include "sim/segment/trace_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/segment/eventcount.h"
#include "sim/util/attributes.h"

void lsan_check(void) __asm__("__lsan_do_leak_check") SIM_IF_LINKED;

static int (*own_segment)(void);

static bool set_lock(int segment, short type, pid_t pid)
{
    struct flock byte = {.l_type = type, .l_whence = SEEK_SET, .l_start = pid, .l_len = 1};
    return fcntl(segment, F_SETLK, &byte) == 0;
}

bool sim_trace_lock_try(int segment, pid_t pid)
{
    return set_lock(segment, F_RDLCK, pid);
}

void sim_trace_lock_release(int segment, pid_t pid)
{
    set_lock(segment, F_UNLCK, pid);
}

/* Not for ever: the watch may be waiting for a thread's write to a pipe that nobody reads. */
static void take(void)
{
    enum {
        NAP_US = 10 * 1000,
        MOST_NAPS = 1000
    };
    const int segment = own_segment();
    for (int naps = 0; naps < MOST_NAPS && !set_lock(segment, F_WRLCK, getpid()) && errno == EAGAIN;
         naps++)
        sim_futex_wait(&(uint32_t){0}, 0,
                       NAP_US); /* under --seed, usleep would pass the run token */
}

void sim_trace_lock_take_at_exit(int (*segment)(void))
{
    if (!lsan_check || own_segment)
        return;
    own_segment = segment;
    atexit(take);
}
