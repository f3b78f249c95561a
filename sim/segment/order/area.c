#include "sim/segment/order/area.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/abi/exit_status.h"
#include "sim/segment/mapping.h"

enum {
    TABLES_BYTES = 40 << 20,
    WINDOWS_BYTES = SIM_CHIP_MOST_CORES * SIM_WINDOW_BYTES,
    CHUNK_BYTES = 1 << 15,
    CHUNK_SHADOW_BYTES = CHUNK_BYTES / ORDER_CELL_BYTES * sizeof(struct order_cell),
    CHUNKS = (WINDOWS_BYTES + SIM_DRAM_BYTES) / CHUNK_BYTES,
};

_Static_assert(sizeof(struct order_tables) <= TABLES_BYTES, "the tables fit");

struct order_self sim_order;

static int (*segment_descriptor)(void);
static uint64_t area_at;
static struct order_cell *chunks[CHUNKS]; /* mapped when needed: a 32-bit process has little room */

static uint64_t chunk_at(size_t chunk)
{
    return area_at + TABLES_BYTES + (uint64_t)chunk * CHUNK_SHADOW_BYTES;
}

uint64_t sim_order_openshmem_shadow_at(unsigned actor)
{
    return chunk_at(CHUNKS) + actor * (ORDER_OPENSHMEM_SHADOW_BYTES + ORDER_OPENSHMEM_POOL_BYTES);
}

uint64_t sim_order_openshmem_pool_at(unsigned actor)
{
    return sim_order_openshmem_shadow_at(actor) + ORDER_OPENSHMEM_SHADOW_BYTES;
}

bool sim_order_exists(const struct sim_segment *segment, int fd)
{
    const struct sim_header *const header = segment->header;
    const uint32_t last = sim_slot_at(header, header->rows - 1, header->cols - 1);
    struct stat file;
    return fstat(fd, &file) == 0 &&
           (uint64_t)file.st_size > sim_window_at(header, last) + ORDER_OPENSHMEM_POOL_BYTES;
}

bool sim_order_open(const struct sim_segment *segment, int (*descriptor)(void), unsigned actor,
                    char error[SIM_ERROR_BYTES])
{
    const uint64_t bytes = sim_order_openshmem_shadow_at(SIM_CHIP_MOST_CORES) - area_at;
    if (!sim_segment_append_area(segment, SIM_AREA_RACE, bytes, error))
        return false;
    segment_descriptor = descriptor;
    area_at = segment->header->areas[SIM_AREA_RACE].at;
    sim_order.actor = actor;
    sim_order.tables = sim_mapping_open(descriptor(), area_at, TABLES_BYTES, 0);
    if (!sim_order.tables)
        snprintf(error, SIM_ERROR_BYTES, "cannot map its memory: %s", strerror(errno));
    return sim_order.tables != NULL;
}

static struct order_cell *map_chunk(size_t chunk)
{
    chunks[chunk] = sim_mapping_open(segment_descriptor(), chunk_at(chunk), CHUNK_SHADOW_BYTES, 0);
    if (chunks[chunk])
        return chunks[chunk];
    dprintf(STDERR_FILENO, "epimesh: --race: cannot map its memory: %s\n", strerror(errno));
    _exit(SIM_EXIT_FAILURE);
}

struct order_cell *sim_order_cell_at(uint32_t address)
{
    const uint32_t slot = (address >> SIM_CHIP_WINDOW_BITS) - SIM_CHIP_FIRST_ID,
                   offset = address % SIM_WINDOW_BYTES, side = sim_chip_side(SIM_CHIP_E64);
    size_t place;
    if (address - SIM_DRAM_ADDRESS < SIM_DRAM_BYTES)
        place = WINDOWS_BYTES + (address - SIM_DRAM_ADDRESS);
    else if (slot >> SIM_CHIP_COL_BITS < side && slot % (1 << SIM_CHIP_COL_BITS) < side &&
             sim_chip_is_memory(offset, 1))
        place = order_actor_of(slot) * SIM_WINDOW_BYTES + offset;
    else
        return NULL;
    const size_t chunk = place / CHUNK_BYTES;
    struct order_cell *const cells = chunks[chunk] ? chunks[chunk] : map_chunk(chunk);
    return &cells[place % CHUNK_BYTES / ORDER_CELL_BYTES];
}
