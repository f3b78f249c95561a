/* Vector clocks for --race on the exact map. Their times are those of sim/segment/order.h. */
#ifndef SIM_CHIP_RACE_CLOCK_H
#define SIM_CHIP_RACE_CLOCK_H

#include "sim/segment/order.h"

enum {
    RACE_CLOCK_VERSIONS = 256
};

/* One access. It is read and written whole, so shadow memory needs no lock. Time 0 is none. */
union race_stamp {
    sim_u64 bits;
    struct {
        uint64_t time : 41;
        uint64_t core : 6;
        uint64_t version : 8; /* of its core's clock */
        uint64_t is_volatile : 1;
        uint64_t byte_mask : 8; /* of a load, in its 8 bytes */
    };
};

/* For each core, the time up to which its accesses come first. */
typedef sim_u64 race_clock[SIM_CHIP_MOST_CORES];

struct race_core {
    /* A ring. An old stamp finds a newer clock, which may hide a race but cannot invent one. */
    race_clock versions[RACE_CLOCK_VERSIONS];
    race_clock signalled; /* what those knew who interrupted it */
    uint32_t version, has_signals;
    sim_u64 last_time; /* outlives its window, which a load wipes */
    sim_u64 program;   /* its file's inode */
};

/* By sim_race_core_of, in the segment. */
extern struct race_core *sim_race_cores;

static inline unsigned sim_race_core_of(uint32_t slot)
{
    return (slot >> SIM_CHIP_COL_BITS) * sim_chip_side(SIM_CHIP_E64) +
           slot % (1 << SIM_CHIP_COL_BITS);
}

static inline uint32_t sim_race_slot_of(unsigned core)
{
    const uint32_t side = sim_chip_side(SIM_CHIP_E64);
    return core / side << SIM_CHIP_COL_BITS | core % side;
}

/* As a core is loaded, with --race or not: its new program does not race with what ran before. */
void sim_race_clock_forget(void);

void sim_race_clock_start(void);

/* For this core's next access. Any store may be a flag, so each has a time of its own. */
union race_stamp sim_race_stamp(bool stores);

/* Whether that access comes before this core's next. */
bool sim_race_is_ordered(union race_stamp stamp);

/* Makes it so, and so for all that came before that access. */
void sim_race_acquire(union race_stamp stamp);

void sim_race_acquire_core(unsigned core); /* all that it has done so far */
void sim_race_release_to(unsigned core);
void sim_race_acquire_signals(void);

/* Goes up whenever this core learns of another's progress. */
uint32_t sim_race_clock_version(void);

#endif
