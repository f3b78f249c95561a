/* What race_host.c and race.c share, in core 0's SRAM and in DRAM. */
#ifndef TESTS_EXACT_RACE_MAILBOX_H
#define TESTS_EXACT_RACE_MAILBOX_H

enum task {
    COUNT_ONCE,
    DOUBLE,          /* the data, once `go` is set */
    DOUBLE_UNMARKED, /* likewise, with no `volatile` */
    DOUBLE_SPINNING, /* likewise, but the flag is data[1] */
    DOUBLE_IN_DRAM,
    COUNT_FOR_EVER,   /* in the data */
    COUNT_AT_THE_END, /* once the board is ending the core */
};

struct mailbox {
    int go, finished, task, data[13];
};

enum {
    MAILBOX_AT = 0x7000,
    COUNT_AT = 0x6000,
};

#endif
