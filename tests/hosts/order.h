/* What the tests' hosts ask of core.c, and what it answers, at a literal address in SRAM. */
#ifndef TESTS_HOSTS_ORDER_H
#define TESTS_HOSTS_ORDER_H

#include <stdint.h>

enum {
    ORDER_AT = 0x6000,
    ORDER_DRAM_OFFSET = 0x01800000,
};

enum task {
    TASK_ANSWER,
    TASK_DRAM,   /* adds its id to the word at index `argument` */
    TASK_REGION, /* doubles the first word of the region "numbers" */
    TASK_SPIN,   /* counts in `result` for ever */
    TASK_SIGNAL, /* counts interrupts from the host in `result` */
    TASK_IDLE,   /* answers, and does not leave main */
    TASK_SUM,    /* OpenSHMEM: sums the arguments of the workgroup */
    TASK_WAIT,   /* OpenSHMEM: waits until the host changes `argument` */
    TASK_PRINT,
    TASK_CRASH,
    TASK_MISUSE,
    TASK_EXIT_ALL,
    TASK_OVERLAP, /* OpenSHMEM: a mistake that it can survive */
    TASK_APART,   /* the same call, corrected */
    TASK_TRAP,    /* counts in `result`, and halts after each */
};

struct order {
    uint32_t task, argument;
    uint32_t result, flavour, runs, runs_address;
    uint32_t id, group_id, rows, cols, row, col;
    uint32_t done;
};

#endif
