#include "sim/segment/trace_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/util/attributes.h"

void lsan_check(void) __asm__("__lsan_do_leak_check") SIM_IF_LINKED;

static int (*own_segment)(void);

static bool set_lock(int segment, int command, short type, pid_t pid)
{
    struct flock byte = {.l_type = type, .l_whence = SEEK_SET, .l_start = pid, .l_len = 1};
    return fcntl(segment, command, &byte) == 0;
}

bool sim_trace_lock_try(int segment, pid_t pid)
{
    return set_lock(segment, F_SETLK, F_RDLCK, pid);
}

void sim_trace_lock_release(int segment, pid_t pid)
{
    set_lock(segment, F_SETLK, F_UNLCK, pid);
}

static void take(void)
{
    while (!set_lock(own_segment(), F_SETLKW, F_WRLCK, getpid()) && errno == EINTR)
        continue;
}

void sim_trace_lock_take_at_exit(int (*segment)(void))
{
    if (!lsan_check || own_segment)
        return;
    own_segment = segment;
    atexit(take);
}
