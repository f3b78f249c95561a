#include "sim/chip/race_shadow.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/chip/exact.h"

/* The area is the cores' clocks, then the shadows of every window and of DRAM, in chunks. */
enum {
    CLOCKS_BYTES = 16 << 20,
    WINDOWS_BYTES = SIM_CHIP_MOST_CORES * SIM_WINDOW_BYTES,
    CHUNK_BYTES = 1 << 15,
    CHUNK_SHADOW_BYTES = CHUNK_BYTES / RACE_CELL_BYTES * sizeof(struct race_cell),
    CHUNKS = (WINDOWS_BYTES + SIM_DRAM_BYTES) / CHUNK_BYTES,
};

_Static_assert(SIM_CHIP_MOST_CORES * sizeof(struct race_core) <= CLOCKS_BYTES, "the clocks fit");

static struct race_cell *chunks[CHUNKS]; /* mapped when needed: a 32-bit process has little room */

static void *map(uint64_t offset, size_t bytes)
{
    const uint64_t at = sim_self.segment.header->areas[SIM_AREA_RACE].at + offset;
    void *const base = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                            sim_segment_descriptor(), (off_t)at);
    if (base == MAP_FAILED)
        sim_fail(SIM_EXIT_FAILURE, "cannot map the memory that --race needs: %s", strerror(errno));
    madvise(base, bytes, MADV_DONTDUMP);
    return base;
}

void sim_race_shadow_open(void)
{
    char error[SIM_ERROR_BYTES];
    if (!sim_segment_append_area(&sim_self.segment, SIM_AREA_RACE,
                                 CLOCKS_BYTES + (uint64_t)CHUNKS * CHUNK_SHADOW_BYTES, error))
        sim_fail(SIM_EXIT_FAILURE, "--race: %s", error);
    sim_race_cores = map(0, CLOCKS_BYTES);
}

struct race_cell *sim_race_cell_at(uintptr_t address)
{
    uint32_t slot;
    size_t place;
    if (sim_exact_is_dram(address))
        place = WINDOWS_BYTES + (address - SIM_DRAM_ADDRESS);
    else if (sim_exact_slot_of(address, &slot) && sim_chip_is_memory(sim_exact_offset(address), 1))
        place = sim_race_core_of(slot) * SIM_WINDOW_BYTES + sim_exact_offset(address);
    else
        return NULL;
    const size_t chunk = place / CHUNK_BYTES;
    if (!chunks[chunk])
        chunks[chunk] =
            map(CLOCKS_BYTES + (uint64_t)chunk * CHUNK_SHADOW_BYTES, CHUNK_SHADOW_BYTES);
    return &chunks[chunk][place % CHUNK_BYTES / RACE_CELL_BYTES];
}
