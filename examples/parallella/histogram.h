/* What the host and the cores agree on. */
#ifndef HISTOGRAM_H
#define HISTOGRAM_H

#include <stdint.h>

enum {
    BINS = 256,
    TEXT_OFFSET = 0x01000000, /* in DRAM */
    WORK_ADDRESS = 0x6000,    /* in each core's SRAM */
};

struct work {
    uint32_t first, length; /* this core's share of the text */
    uint32_t counts[BINS];
    uint32_t done;
};

#endif
