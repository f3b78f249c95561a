/*
 * What a PE has done lately. It keeps this in its own memory, where writing costs least, and the
 * daemon copies it for a report. Addresses are the PE's.
 */
#ifndef SIM_ABI_JOURNAL_H
#define SIM_ABI_JOURNAL_H

#include <stdint.h>

enum {
    SIM_JOURNAL_COLLECTIVES = 8,
    SIM_JOURNAL_SITES = 128,
    SIM_JOURNAL_BLOCKS = 64,
};

struct sim_journal_site {
    uint64_t site, routine; /* a return address, or 0 if the entry is free; the address of a name */
    uint64_t calls;
};

struct sim_journal_block {
    uint64_t address, bytes, site, label;
};

/* Both rings are indexed by their count. */
struct sim_journal {
    uint64_t collectives;
    uint8_t recent[SIM_JOURNAL_COLLECTIVES]; /* indices into `sites` */
    uint32_t allocations;
    uint32_t has_evicted; /* a site, so `calls` may be too low */
    struct sim_journal_site sites[SIM_JOURNAL_SITES];
    struct sim_journal_block blocks[SIM_JOURNAL_BLOCKS];
};

#endif
