/* The lines of the user's program that call the library, found from the counters' call sites. */
#ifndef HOST_TOOLS_PROFILE_LINES_H
#define HOST_TOOLS_PROFILE_LINES_H

#include "sim/segment/profile_counters.h"

/* One routine at one place, over all cores. */
struct host_line {
    struct host_line *next;
    char *place, *routine; /* "halo.c:41", "shmem_put" */
    uint64_t calls, bytes[SIM_TRAFFICS];
    uint64_t mesh_bytes, hop_bytes;
    uint64_t *link_bytes;             /* by link; null until it uses one */
    double core_cycles, slowest_core; /* the first is of the core that is being read */
    double cycles;
};

/* Zeroed, it is empty. */
struct host_lines {
    struct host_line *first;
    void *images, *sites; /* search trees */
};

struct host_line *host_lines_find(struct host_lines *lines, const struct sim_counters *counters,
                                  uint32_t site);
void host_lines_free(struct host_lines *lines);

#endif
