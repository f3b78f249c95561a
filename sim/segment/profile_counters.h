/*
 * What one core counts under --profile. All cores' counters fill SIM_AREA_PROFILE, so they outlive
 * their processes. A core maps only its own, and the tables grow from the front: few pages are
 * touched.
 */
#ifndef SIM_SEGMENT_PROFILE_COUNTERS_H
#define SIM_SEGMENT_PROFILE_COUNTERS_H

#include <limits.h>

#include "sim/segment/grid.h"

enum {
    SIM_COUNTERS_IMAGES = 32,
    SIM_COUNTERS_SITES = 4096,
    SIM_COUNTERS_CALLERS = 4,
    SIM_COUNTERS_BUCKETS = 2000,
    SIM_COUNTERS_FLOWS = 1 << 18,
    SIM_COUNTERS_CALLS = 1 << 17,
    SIM_COUNTERS_PROBES = 1 << 14,
    SIM_COUNTERS_BYTES = 16 << 20,

    SIM_SITE_UNKNOWN = 0,     /* also takes what the tables have no room to tell apart */
    SIM_SLOT_OUTSIDE = 0xffff /* DRAM */
};

enum sim_traffic {
    SIM_TRAFFIC_PAYLOAD, /* of the user's puts and gets, and e-lib's transfers */
    SIM_TRAFFIC_ATOMIC,  /* the operands of the user's atomics and signals */
    SIM_TRAFFIC_LIBRARY, /* for barriers, locks and collectives */
    SIM_TRAFFICS
};

/* How the chip would move it. */
enum sim_way {
    SIM_WAY_STORE,
    SIM_WAY_LOAD,
    SIM_WAY_DMA_WRITE,
    SIM_WAY_DMA_READ,
    SIM_WAY_ATOMIC,
    SIM_WAYS
};

/* A word is one load, store or DMA item. */
struct sim_volume {
    sim_u64 transfers, words, bytes;
};

/* Data moves from one slot to another. */
struct sim_path {
    uint16_t from, to;
    uint8_t traffic, way;
};

struct sim_counters_image {
    sim_u64 modified; /* see sim_counters_stamp */
    uint32_t is_chip_program;
    uint32_t first_probe; /* if so, where its probes' counters begin, whether or not they fit */
    char path[PATH_MAX];
};

/* See probes.h. The quotients are those of a probe after a division. */
struct sim_counters_probe {
    sim_u64 runs, zero_quotients, quotient_bits;
};

struct sim_counters_frame {
    uint32_t address; /* a return address, less its image's load bias; or 0 */
    uint32_t image;   /* index + 1, or 0 if it is in no file */
};

struct sim_counters_site {
    sim_u64 calls;
    struct sim_counters_frame frames[1 + SIM_COUNTERS_CALLERS]; /* the call, then its callers */
    char routine[SIM_NAME_BYTES];
};

/* There may be several with the same site and path: readers add them up. */
struct sim_counters_flow {
    struct sim_volume volume;
    struct sim_path path;
    uint16_t site;
    uint32_t next, padding; /* index + 1 of the next in its bucket */
};

/* For the trace. `path` and `bytes` are those of the user's transfer, if the call made one. */
struct sim_counters_call {
    sim_u64 begin_ns, end_ns; /* CLOCK_MONOTONIC; the end is 0 until it returns */
    sim_u64 bytes;
    struct sim_path path;
    uint16_t site;
    uint32_t thread, padding;
};

/* A count may pass its table's size: it counts attempts. */
struct sim_counters {
    uint32_t call_limit, callers; /* set by the daemon; so many callers tell sites apart */
    uint32_t attached;
    uint32_t image_count, site_count, flow_count, call_count, probe_count;
    sim_u64 globals_bytes, reserved_bytes, heap_bytes; /* at their peaks */
    uint32_t buckets[SIM_COUNTERS_BUCKETS];
    struct sim_counters_image images[SIM_COUNTERS_IMAGES];
    struct sim_counters_site sites[SIM_COUNTERS_SITES];
    struct sim_counters_probe probes[SIM_COUNTERS_PROBES];
    struct sim_counters_flow flows[SIM_COUNTERS_FLOWS];
    struct sim_counters_call calls[SIM_COUNTERS_CALLS];
};

_Static_assert(sizeof(struct sim_counters) <= SIM_COUNTERS_BYTES,
               "a core's counters fit in their place");

/* A copy by the CPU moves up to 8 bytes at once, and more in 4-byte words, as memcpy does. */
static inline struct sim_volume sim_volume_of_copy(uint64_t bytes)
{
    return (struct sim_volume){1, bytes <= 8 ? 1 : (bytes + 3) / 4, bytes};
}

/* Null with errno on failure. Give sim_mapping_close SIM_COUNTERS_BYTES. */
struct sim_counters *sim_counters_map(const struct sim_segment *segment, uint32_t slot);

/* When a file was last changed, or 0: a rebuilt program must not name an older one's sites. */
uint64_t sim_counters_stamp(const char *path);

#endif
