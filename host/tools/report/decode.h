/* As much of an x86 instruction as tells a loop that polls from one that works. */
#ifndef HOST_TOOLS_REPORT_DECODE_H
#define HOST_TOOLS_REPORT_DECODE_H

#include "host/tools/report/stepper.h"

enum report_effect {
    REPORT_COMPUTES,
    REPORT_IDLES,       /* nothing, or simple arithmetic on registers */
    REPORT_BRANCHES,    /* by the flags, to `address` or past its own `bytes` */
    REPORT_DECIDES,     /* by the flags too: a conditional move or set */
    REPORT_CALLS,       /* or jumps to what may be another function */
    REPORT_LOADS,       /* one of the forms by which compilers read or test a number */
    REPORT_STORES,      /* an integer from a register */
    REPORT_COUNTS,      /* changes an integer in memory, whose value no register shows */
    REPORT_TRAPS,       /* a breakpoint */
    REPORT_ASKS_OUTSIDE /* a system call, the clock, a random number; or it is unsafe to step */
};

struct report_decoded {
    enum report_effect effect;
    uint64_t address; /* of what it loads, stores or counts */
    size_t bytes;
};

/* The instruction that the thread is about to run. `first_byte` is null, or what a breakpoint
 * hides. */
struct report_decoded report_decode(const struct report_stepper *stepper,
                                    const uint8_t *first_byte);

/* Whether that is the comparison in race_extend, of sim/tools/race/hooks/x86_64.s. */
bool report_is_race_test(const struct report_stepper *stepper);

#endif
