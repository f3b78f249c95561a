#include "sim/tools/race/area.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/pe/descriptors.h"
#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/segment/mapping.h"
#include "sim/util/atomic.h"
#include "sim/util/cpus.h"
#include "sim/util/size.h"

enum {
    ALIGNMENT = 1 << 16,
    CHUNK_UNITS = 4096 / RACE_UNIT,
    LINE_UNITS = SIM_CACHE_LINE / RACE_UNIT,
    SPINS = 512,
};

struct race_area sim_race_area = {.held = -1};

size_t sim_race_header_bytes(void)
{
    return size_round_up(sizeof(struct race_header) + (size_t)sim_self.pes * sizeof(struct race_pe),
                         ALIGNMENT);
}

size_t sim_race_shadow_bytes(void)
{
    return (size_t)1 << (sim_self.window_bits + RACE_SHADOW_BITS);
}

static void *map(uint64_t at, size_t bytes)
{
    void *const base = sim_mapping_open(sim_segment_descriptor(), at, bytes, 0);
    if (!base)
        sim_fail(SIM_EXIT_FAILURE,
                 "cannot reserve %zu MiB of address space for --race (%s): lower "
                 "SHMEM_SYMMETRIC_SIZE, or raise ulimit -v",
                 bytes >> 20, strerror(errno));
    return base;
}

void sim_race_area_open(const struct race_plan *plan)
{
    sim_race_area.plan = *plan;
    sim_race_area.header = map(plan->pool_at, plan->pool_bytes);
    sim_race_area.pool = (uint8_t *)sim_race_area.header + sim_race_header_bytes();
    sim_race_area.shadows = sim_race_private((size_t)sim_self.pes, sizeof(uint8_t *));
}

/* A 32-bit process has no room for those of 64 cores. */
static void make_room(void)
{
    static size_t mapped;
    static int victim;
    if (++mapped <= SIZE_MAX / 4 / sim_race_shadow_bytes() || mapped <= 2)
        return;
    do
        victim = (victim + 1) % sim_self.pes;
    while (victim == sim_self.pe || !sim_race_area.shadows[victim]);
    sim_mapping_close(sim_race_area.shadows[victim], sim_race_shadow_bytes());
    sim_race_area.shadows[victim] = NULL;
}

uint8_t *sim_race_map_shadow(int pe)
{
    make_room();
    sim_race_area.shadows[pe] = map(sim_race_area.plan.shadow_at(pe), sim_race_shadow_bytes());
    return sim_race_area.shadows[pe];
}

static size_t units_of(size_t bytes)
{
    return (bytes + RACE_UNIT - 1) / RACE_UNIT;
}

race_ref sim_race_reserve(size_t bytes)
{
    const size_t units = size_round_up(units_of(bytes), LINE_UNITS);
    const uint64_t at =
        LINE_UNITS + __atomic_fetch_add(&sim_race_area.header->units_used, units, __ATOMIC_RELAXED);
    const size_t pool_bytes = sim_race_area.plan.pool_bytes - sim_race_header_bytes();
    if ((at + units) * RACE_UNIT > pool_bytes)
        sim_fail(SIM_EXIT_FAILURE, "--race has used up its %zu MiB: run a smaller problem",
                 pool_bytes >> 20);
    return (race_ref)at;
}

void *sim_race_allocated(void *memory)
{
    if (!memory)
        sim_fail(SIM_EXIT_FAILURE, "PE %d is out of memory for --race", sim_self.pe);
    return memory;
}

void *sim_race_private(size_t count, size_t size)
{
    return sim_race_allocated(calloc(count, size));
}

void *sim_race_grow(void *array, size_t count, size_t size)
{
    enum {
        LEAST = 16
    };
    if (array && (count < LEAST || !size_is_power_of_two(count)))
        return array;
    return sim_race_allocated(reallocarray(array, size_max(2 * count, LEAST), size));
}

race_ref sim_race_allocate(size_t bytes)
{
    struct race_pe *const home = race_pe(sim_race_area.held);
    const race_ref units = (race_ref)units_of(bytes), spare = home->spare[units - 1];
    if (spare) {
        home->spare[units - 1] = *(race_ref *)race_at(spare);
        return spare;
    }
    if (home->fresh_end - home->fresh < units) {
        home->fresh = sim_race_reserve((size_t)CHUNK_UNITS * RACE_UNIT);
        home->fresh_end = home->fresh + CHUNK_UNITS;
    }
    /* From opposite ends, so that large blocks stay within cache lines. */
    if (units == 1)
        return home->fresh++;
    home->fresh_end -= units;
    return home->fresh_end;
}

void sim_race_free(race_ref block, size_t bytes)
{
    race_ref *const spare = &race_pe(sim_race_area.held)->spare[units_of(bytes) - 1];
    *(race_ref *)race_at(block) = *spare;
    *spare = block;
}

/* Not through sim_wait: this is no wait of the program's, and its holder never blocks. */
void sim_race_spin_lock(uint32_t *lock)
{
    for (unsigned tries = 0; !sim_replace(lock, 0, 1);)
        while (sim_load(lock))
            if (++tries > SPINS)
                sim_cpus_yield();
}

void sim_race_switch_lock(int pe)
{
    if (sim_race_area.held >= 0)
        sim_store(&race_pe(sim_race_area.held)->lock, 0);
    sim_race_area.held = pe;
    if (pe >= 0)
        sim_race_spin_lock(&race_pe(pe)->lock);
}
