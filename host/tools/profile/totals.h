/* The sum of a workgroup's counters, routed over its mesh. */
#ifndef HOST_TOOLS_PROFILE_TOTALS_H
#define HOST_TOOLS_PROFILE_TOTALS_H

#include "host/tools/profile/instructions.h"
#include "host/tools/profile/lines.h"
#include "host/tools/profile/route.h"

/* What is profiled. */
struct host_subject {
    const struct sim_segment *segment;
    struct sim_workgroup group;
    const char *program;
    int status;
    uint32_t call_limit;
    uint64_t begin_ns, end_ns;
};

enum {
    HOST_MOST_BANDS = 128
};

struct host_node {
    bool attached;
    uint64_t globals_bytes, reserved_bytes, heap_bytes;
    uint64_t sent, received, sent_outside, received_outside; /* payload */
    double cycles, instructions;
};

struct host_totals {
    const struct host_subject *subject;
    uint32_t node_count, link_count;
    struct host_node *nodes;
    uint64_t *pairs;                 /* payload, at from * node_count + to */
    uint64_t (*links)[SIM_TRAFFICS]; /* bytes */
    struct host_lines lines;
    struct host_instructions instructions;

    /* Who sends to whom, coarsely enough to draw: a band is `band_size` nodes in a row. */
    uint32_t band_size;
    uint64_t (*bands)[HOST_MOST_BANDS][SIM_TRAFFICS];

    uint64_t bytes[SIM_TRAFFICS];
    uint64_t transfers, mesh_bytes, hop_bytes; /* payload */
    uint32_t attached, busiest_link, slowest_node;
    const struct host_line *costliest_line; /* null if nothing costs anything */
    double cycles;
    bool trace_is_cut;
};

/* False with errno. Free the totals either way. */
bool host_totals_read(struct host_totals *totals, const struct host_subject *subject);
void host_totals_free(struct host_totals *totals);

/* Calls `visit` with each PE's counters, and its sites' lines. False with errno. */
typedef void host_counters_visitor(void *argument, uint32_t pe, const struct sim_counters *counters,
                                   struct host_line *const lines[SIM_COUNTERS_SITES]);
bool host_totals_visit(struct host_totals *totals, host_counters_visitor *visit, void *argument);

/* node_count for DRAM, and for a core outside the workgroup. */
uint32_t host_totals_node(const struct host_totals *totals, uint32_t slot);

static inline uint64_t host_all_bytes(const uint64_t bytes[SIM_TRAFFICS])
{
    return bytes[SIM_TRAFFIC_PAYLOAD] + bytes[SIM_TRAFFIC_ATOMIC] + bytes[SIM_TRAFFIC_LIBRARY];
}

static inline double host_mean_hops(uint64_t hop_bytes, uint64_t bytes)
{
    return bytes ? (double)hop_bytes / (double)bytes : 0;
}

#endif
