/*
 * Counting calls and transfers in this core's profile counters. It takes no lock, as threads and
 * interrupt handlers count too. Without --profile these do nothing.
 */
#ifndef SIM_PE_COUNT_H
#define SIM_PE_COUNT_H

#include "sim/segment/profile_counters.h"

/* Null without --profile. */
extern struct sim_counters *sim_counters __attribute__((visibility("hidden")));

struct sim_count {
    struct sim_counters_call *traced; /* may be null */
    uint16_t site;
    bool open;
};

/* Counts one call of the routine in sim_call. */
struct sim_count sim_count_begin(bool traced);
void sim_count_transfer(const struct sim_count *count, struct sim_path path,
                        struct sim_volume volume);
void sim_count_end(struct sim_count *count);

/* The index of sim_call's site in the counters. */
uint16_t sim_count_site(void);

/* Notes that this core runs the program, and gives its probes' counters; null if there is no room.
 */
struct sim_counters_probe *sim_count_probes(const char *program, uint32_t count);

/* Set before the tools start, by a map that knows sizes more exactly than in whole pages. */
extern struct sim_fixed_memory {
    size_t globals_bytes;
    size_t reserved_bytes; /* for code and stack */
} sim_fixed_memory;

#endif
