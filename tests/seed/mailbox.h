/* What host.c and its cores share. */
#ifndef TESTS_SEED_MAILBOX_H
#define TESTS_SEED_MAILBOX_H

enum {
    CORES = 4,
    ROUNDS = 3,
    /* In each core's SRAM. */
    INPUT_AT = 0x6000,
    GO_AT = 0x6004,
    DONE_AT = 0x6008,
    SEEN_AT = 0x600c,
    /* In DRAM, a word for each core. */
    RESULTS_OFFSET = 0x1100000,
};

#endif
