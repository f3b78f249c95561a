/* e_read, e_write and named regions. */
#include <string.h>

#include "sim/chip/elib/elib.h"
#include "sim/util/size.h"

static const struct sim_named_regions *const table = (const void *)SIM_SHARED_DRAM_ADDRESS;

static uintptr_t remote_address(const void *remote, unsigned row, unsigned col, const void *place,
                                size_t bytes)
{
    if (!remote)
        sim_misuse("remote is null: give &e_group_config, &e_emem_config or a region");
    const e_memseg_t *const region = remote;
    const uintptr_t offset = (uintptr_t)place;
    if (region->objtype == E_EPI_GROUP)
        return elib_address_on(row, col, place);
    const bool named = region->objtype == E_SHARED_MEM;
    const size_t limit = named ? region->size : SIM_DRAM_BYTES;
    if (bytes > 0 && !size_fits(offset, bytes, limit))
        sim_refuse(SIM_FINDING_ADDRESS, "%zu bytes at offset 0x%zx do not fit in %s, which has %zu",
                   bytes, offset, named ? "the region" : "DRAM", limit);
    return (named ? (uintptr_t)region->ephy_base : SIM_DRAM_ADDRESS) + offset;
}

static void require_buffer(const void *buffer, const char *name, size_t bytes)
{
    if (!buffer && bytes > 0)
        sim_refuse(SIM_FINDING_ADDRESS, "%s is null", name);
}

static void copy(uintptr_t to, uintptr_t from, size_t bytes)
{
    struct sim_count count = sim_count_begin(true);
    sim_race_copy(to, from, bytes);
    sim_exact_move(to, from, bytes);
    sim_exact_count_copy(&count, SIM_TRAFFIC_PAYLOAD, to, from, bytes);
    sim_count_end(&count);
}

void *e_read(const void *remote, void *dst, unsigned row, unsigned col, const void *src, size_t n)
{
    ELIB_ENTER();
    require_buffer(dst, "dst", n);
    const uintptr_t from = remote_address(remote, row, col, src, n);
    copy((uintptr_t)dst, from, n);
    return (void *)from;
}

void *e_write(const void *remote, const void *src, unsigned row, unsigned col, void *dst, size_t n)
{
    ELIB_ENTER();
    require_buffer(src, "src", n);
    const uintptr_t to = remote_address(remote, row, col, dst, n);
    copy(to, (uintptr_t)src, n);
    return (void *)to;
}

int e_shm_attach(e_memseg_t *region, const char *name)
{
    for (size_t i = 0;
         region && name && table->magic == SIM_NAMED_REGIONS_MAGIC && i < SIM_NAMED_REGIONS; i++) {
        const struct sim_named_region *const entry = &table->regions[i];
        if (entry->valid && strncmp(name, entry->name, sizeof entry->name) == 0) {
            *region = (e_memseg_t){.objtype = E_SHARED_MEM,
                                   .phy_base = (long)(table->host_physical_address + entry->offset),
                                   .ephy_base = (long)entry->address,
                                   .size = (size_t)entry->bytes,
                                   .type = E_RDWR};
            return E_OK;
        }
    }
    return E_ERR;
}

/* Only hosts count references. */
int e_shm_release(const char *name)
{
    e_memseg_t region;
    return e_shm_attach(&region, name);
}
