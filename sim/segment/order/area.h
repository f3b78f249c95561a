/*
 * What --race knows of the exact map, in a sparse area that the first core to need it appends to
 * the segment. Its actors are the cores and the host program, which each map it, and the cores' DMA
 * channels. A channel uses its core's time and clock, but is followed apart from it.
 *
 *   | actors, programs, sites | shadow of the windows and of DRAM | room for sim/tools/race |
 */
#ifndef SIM_SEGMENT_ORDER_AREA_H
#define SIM_SEGMENT_ORDER_AREA_H

#include "sim/abi/stack.h"
#include "sim/segment/chip.h"
#include "sim/segment/registers.h"
#include "sim/segment/segment.h"

enum {
    ORDER_HOST = SIM_CHIP_MOST_CORES, /* a core's number is its row * 8 + its column */
    ORDER_FIRST_CHANNEL,
    ORDER_ACTORS = ORDER_FIRST_CHANNEL + SIM_CHIP_MOST_CORES * SIM_DMA_CHANNELS,
    ORDER_CLOCK_VERSIONS = 256,
    ORDER_PROGRAMS = 1 << 10,
    ORDER_SITES = 1 << 16,
    ORDER_PATH_BYTES = 448,

    ORDER_CELL_BYTES = 8,
    ORDER_CELL_LOADS = 4,
    ORDER_CELL_ENTRIES = ORDER_CELL_BYTES + ORDER_CELL_LOADS,
};

/* For each core, a shadow and a pool. */
#define ORDER_OPENSHMEM_SHADOW_BYTES (UINT64_C(32) * SIM_WINDOW_BYTES)
#define ORDER_OPENSHMEM_POOL_BYTES (UINT64_C(256) << 20)

/* One access. It is read and written whole, so shadow memory needs no lock. Time 0 is none. */
union order_stamp {
    sim_u64 bits;
    struct {
        uint64_t time : 39;
        uint64_t actor : 8;
        uint64_t version : 8; /* of its actor's clock */
        uint64_t is_volatile : 1;
        uint64_t byte_mask : 8; /* of a load, in its 8 bytes */
    };
};

/* For each actor, the time up to which its accesses come first. */
typedef sim_u64 order_clock[ORDER_ACTORS];

struct order_actor {
    /* A ring. An old stamp finds a newer clock, which may hide a race but cannot invent one. */
    _Alignas(SIM_CACHE_LINE) order_clock versions[ORDER_CLOCK_VERSIONS];
    order_clock signalled; /* what those knew who interrupted it */
    uint32_t version, has_signals;
    sim_u64 time;
    union order_stamp flag_in_dram; /* its last, which a host may poll through a pointer */
    uint32_t program;               /* the last that was loaded with --race */
    int32_t openshmem_pid;          /* the last such process to call shmem_init */
    union order_stamp at_openshmem_time[ORDER_CLOCK_VERSIONS]; /* a ring, by the other detector's */
};

struct order_program {
    sim_u64 inode;
    int32_t host_pid; /* 0 for a core's, which has the same addresses wherever it runs */
    char path[ORDER_PATH_BYTES];
};

struct order_site {
    _Alignas(sizeof(uint64_t)) struct sim_stack stack;
    uint32_t program;
    char routine[27];
    uint8_t spins; /* it has loaded the same bytes again, with no store of its core's between */
};

/* The programs and sites are rings too. */
struct order_tables {
    struct order_actor actors[ORDER_FIRST_CHANNEL];
    uint32_t program_count, site_count;
    struct order_program programs[ORDER_PROGRAMS];
    struct order_site sites[ORDER_SITES];
};

/* The last store to each of 8 bytes, then their latest loads. To forget a load only hides a race.
 */
struct order_cell {
    union order_stamp stamps[ORDER_CELL_ENTRIES];
    uint32_t sites[ORDER_CELL_ENTRIES];
};

/* This process. */
struct order_self {
    struct order_tables *tables; /* null until the area is open */
    unsigned actor;
    uint32_t program;
};

extern struct order_self sim_order __attribute__((visibility("hidden")));

static inline unsigned order_actor_of(uint32_t slot)
{
    return (slot >> SIM_CHIP_COL_BITS) * sim_chip_side(SIM_CHIP_E64) +
           slot % (1 << SIM_CHIP_COL_BITS);
}

static inline uint32_t order_slot_of(unsigned actor)
{
    const uint32_t side = sim_chip_side(SIM_CHIP_E64);
    return actor / side << SIM_CHIP_COL_BITS | actor % side;
}

static inline unsigned order_channel_of(unsigned core, unsigned channel)
{
    return ORDER_FIRST_CHANNEL + core * SIM_DMA_CHANNELS + channel;
}

/* A channel's core; any other actor is its own. */
static inline unsigned order_owner_of(unsigned actor)
{
    return actor < ORDER_FIRST_CHANNEL
               ? actor
               : (actor - ORDER_FIRST_CHANNEL) / SIM_DMA_CHANNELS % SIM_CHIP_MOST_CORES;
}

/* Whether a core has appended it. */
bool sim_order_exists(const struct sim_segment *segment, int fd);

/* `descriptor` gives the segment's, whenever more has to be mapped. */
bool sim_order_open(const struct sim_segment *segment, int (*descriptor)(void), unsigned actor,
                    char error[SIM_ERROR_BYTES]);

/* Where in the segment a core's shadow lies, and the pool of a workgroup that starts at it. */
uint64_t sim_order_openshmem_shadow_at(unsigned actor);
uint64_t sim_order_openshmem_pool_at(unsigned actor);

/* For a global address; null unless it is in a core's memory or in DRAM. Exits if it cannot map. */
struct order_cell *sim_order_cell_at(uint32_t address);

#endif
