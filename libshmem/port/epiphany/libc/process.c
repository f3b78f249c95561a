/* Ending early and sleeping. Newlib's versions trap to a debugger, which a board does not have. */
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "libshmem/port/epiphany/chip.h"

enum {
    /* A turn of a loop takes at least 4 cycles, for its branch, and the fastest chip runs at 1 GHz.
     */
    TURNS_PER_MICROSECOND = 250,
    MICROSECONDS_PER_SECOND = 1000000,
};

void _exit(int status)
{
    chip_halt(status & MAILBOX_STATUS_MASK);
}

void abort(void)
{
    chip_halt(CHIP_EXIT_SIGNAL + SIGABRT);
}

void __assert_func(const char *file, int line, const char *function, const char *condition)
{
    fprintf(stderr, "%s:%d: %s: assertion '%s' failed\n", file, line, function, condition);
    abort();
}

int usleep(useconds_t microseconds)
{
    for (; microseconds; microseconds--)
        for (int turn = 0; turn < TURNS_PER_MICROSECOND; turn++)
            __asm__ volatile("");
    return 0;
}

unsigned sleep(unsigned seconds)
{
    for (; seconds; seconds--)
        usleep(MICROSECONDS_PER_SECOND);
    return 0;
}
