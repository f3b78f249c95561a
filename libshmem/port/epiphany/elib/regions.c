/* e_read, e_write and named regions. */
#include <string.h>

#include "sim/chip/elib/include/e_lib.h"

enum {
    REGION_NAME_BYTES = 256
};

/* The start of sim/segment/chip.h's table, in words, since the chip aligns structs otherwise. */
struct named_regions {
    uint32_t magic, initialized;
    struct named_region {
        uint32_t host_address[2];
        char name[REGION_NAME_BYTES];
        uint32_t bytes[2], address[2], offset[2];
        uint32_t references, valid;
    } regions[MAX_SHM_REGIONS];
    uint32_t free_bytes[2], next_free_offset[2], address[2], host_physical_address[2];
};

#define TABLE ((const struct named_regions *)0x8f000000)
#define TABLE_MAGIC UINT32_C(0xabcdef00)

static void *remote_address(const void *remote, unsigned row, unsigned col, const void *place)
{
    const e_memseg_t *const region = remote;
    if (region->objtype == E_EPI_GROUP)
        return e_get_global_address(row, col, place);
    const uintptr_t base =
        region->objtype == E_SHARED_MEM ? (uintptr_t)region->ephy_base : e_emem_config.base;
    return (void *)(base + (uintptr_t)place);
}

void *e_read(const void *remote, void *dst, unsigned row, unsigned col, const void *src, size_t n)
{
    void *const from = remote_address(remote, row, col, src);
    memcpy(dst, from, n);
    return from;
}

void *e_write(const void *remote, const void *src, unsigned row, unsigned col, void *dst, size_t n)
{
    return memcpy(remote_address(remote, row, col, dst), src, n);
}

int e_shm_attach(e_memseg_t *mem, const char *name)
{
    if (!mem || !name || TABLE->magic != TABLE_MAGIC)
        return E_ERR;
    for (const struct named_region *entry = TABLE->regions;
         entry != TABLE->regions + MAX_SHM_REGIONS; entry++) {
        if (!entry->valid || strncmp(name, entry->name, sizeof entry->name) != 0)
            continue;
        *mem = (e_memseg_t){.objtype = E_SHARED_MEM,
                            .phy_base = (long)(TABLE->host_physical_address[0] + entry->offset[0]),
                            .ephy_base = (long)entry->address[0],
                            .size = entry->bytes[0],
                            .type = E_RDWR};
        return E_OK;
    }
    return E_ERR;
}

/* Only hosts count references. */
int e_shm_release(const char *name)
{
    e_memseg_t region;
    return e_shm_attach(&region, name);
}
