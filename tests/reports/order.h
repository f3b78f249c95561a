/* What host.c asks of core.c. */
#ifndef TESTS_REPORTS_ORDER_H
#define TESTS_REPORTS_ORDER_H

enum {
    ORDER_AT = 0x6000,
    DONE_AT = 0x6004
};

enum order {
    SKIP_BARRIER,
    END,
    SPIN,
    NEVER_STARTED,
    KEEP_TIME,
    AWAIT_ALARM,
    COUNT_TRIES,
    PACE,
    POLL_DRAM,
};

#endif
