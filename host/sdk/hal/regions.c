/*
 * Named regions. Their table shares its place with section shared_dram, so nothing is written there
 * until a program asks for one. The table is the only record of what is allocated.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "host/sdk/hal/hal.h"
#include "sim/util/atomic.h"

enum {
    TABLE_OFFSET = SIM_SHARED_DRAM_ADDRESS - SIM_DRAM_ADDRESS,
    SPACE_BYTES = 4 << 20, /* for the table and the regions, as in the eSDK */
    ALIGNMENT = 8,
};

_Static_assert(sizeof(e_shmtable_t) == sizeof(struct sim_named_regions), "one table, two names");

static pthread_mutex_t thread_lock = PTHREAD_MUTEX_INITIALIZER;

/* Against other hosts of a standing board. The kernel drops the lock of one that dies. */
static void lock_file(short type)
{
    struct flock first_byte = {.l_type = type, .l_whence = SEEK_SET, .l_len = 1};
    while (fcntl(hal_segment_descriptor(), F_SETLKW, &first_byte) < 0 && errno == EINTR)
        continue;
}

static struct sim_named_regions *lock_table(const char *caller, bool creates)
{
    if (!hal_board.dram) {
        hal_is_initialized(caller);
        errno = EINVAL;
        return NULL;
    }
    pthread_mutex_lock(&thread_lock);
    lock_file(F_WRLCK);
    struct sim_named_regions *table = (void *)(hal_board.dram + TABLE_OFFSET);
    if (creates && (table->magic != SIM_NAMED_REGIONS_MAGIC || !table->initialized)) {
        memset(table, 0, sizeof *table);
        table->address = SIM_SHARED_DRAM_ADDRESS;
        table->host_physical_address = (uint32_t)e_platform.emem->phy_base + TABLE_OFFSET;
        table->initialized = 1;
        sim_store(&table->magic, SIM_NAMED_REGIONS_MAGIC);
    }
    return table;
}

static int unlock_table(int error)
{
    lock_file(F_UNLCK);
    pthread_mutex_unlock(&thread_lock);
    if (error)
        errno = error;
    return error ? E_ERR : E_OK;
}

static struct sim_named_region *find(struct sim_named_regions *table, const char *name)
{
    for (size_t i = 0; i < SIM_NAMED_REGIONS && table->magic == SIM_NAMED_REGIONS_MAGIC; i++)
        if (table->regions[i].valid &&
            strncmp(table->regions[i].name, name, SIM_REGION_NAME_BYTES) == 0)
            return &table->regions[i];
    return NULL;
}

/* The first gap that is large enough; 0 if there is none. */
static uint64_t find_room(const struct sim_named_regions *table, uint64_t bytes)
{
    uint64_t at = sizeof *table;
    for (size_t i = 0; i < SIM_NAMED_REGIONS && at <= SPACE_BYTES;) {
        const struct sim_named_region *region = &table->regions[i++];
        if (region->valid && at < region->offset + region->bytes && region->offset < at + bytes) {
            at = (region->offset + region->bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
            i = 0;
        }
    }
    return at <= SPACE_BYTES && bytes <= SPACE_BYTES - at ? at : 0;
}

static void describe(e_mem_t *mbuf, struct sim_named_regions *table,
                     const struct sim_named_region *region)
{
    /* As in the eSDK, the two bases are the table's: add page_offset for the region's address. */
    *mbuf = (e_mem_t){.objtype = E_SHARED_MEM,
                      .phy_base = (e_off_t)table->host_physical_address,
                      .ephy_base = (e_off_t)table->address,
                      .page_offset = (e_off_t)region->offset,
                      .map_size = (size_t)region->bytes,
                      .emap_size = (size_t)region->bytes,
                      .mapped_base = table,
                      .base = (uint8_t *)table + region->offset,
                      .memfd = -1};
}

int e_shm_alloc(e_mem_t *mbuf, const char *name, size_t size)
{
    if (!mbuf || !name || size == 0 || strlen(name) >= SIM_REGION_NAME_BYTES) {
        errno = EINVAL;
        return E_ERR;
    }
    struct sim_named_regions *table = lock_table(__func__, true);
    if (!table)
        return E_ERR;
    if (find(table, name))
        return unlock_table(EEXIST);
    struct sim_named_region *region = table->regions;
    while (region < table->regions + SIM_NAMED_REGIONS && region->valid)
        region++;
    const uint64_t at = find_room(table, size);
    if (region == table->regions + SIM_NAMED_REGIONS || at == 0)
        return unlock_table(ENOMEM);
    uint8_t *base = memset((uint8_t *)table + at, 0, size);
    *region = (struct sim_named_region){.host_address = (uintptr_t)base,
                                        .bytes = size,
                                        .address = table->address + at,
                                        .offset = at,
                                        .references = 1};
    snprintf(region->name, sizeof region->name, "%s", name);
    sim_store(&region->valid, 1);
    describe(mbuf, table, region);
    return unlock_table(0);
}

int e_shm_attach(e_mem_t *mbuf, const char *name)
{
    errno = mbuf && name ? errno : EINVAL;
    struct sim_named_regions *table = mbuf && name ? lock_table(__func__, false) : NULL;
    if (!table)
        return E_ERR;
    struct sim_named_region *region = find(table, name);
    if (region) {
        region->references++;
        describe(mbuf, table, region);
    }
    return unlock_table(region ? 0 : ENOENT);
}

int e_shm_release(const char *name)
{
    errno = name ? errno : EINVAL;
    struct sim_named_regions *table = name ? lock_table(__func__, false) : NULL;
    if (!table)
        return E_ERR;
    struct sim_named_region *region = find(table, name);
    if (region && --region->references == 0)
        sim_store(&region->valid, 0);
    return unlock_table(region ? 0 : ENOENT);
}

/* Holds other hosts off the table until e_shm_put_shmtable, or this host's next use of it. */
e_shmtable_t *e_shm_get_shmtable(void)
{
    void *table = lock_table(__func__, true);
    if (table)
        pthread_mutex_unlock(&thread_lock);
    return table;
}

int e_shm_put_shmtable(void)
{
    return lock_table(__func__, false) ? unlock_table(0) : E_ERR;
}

int e_shm_init(void)
{
    return lock_table(__func__, true) ? unlock_table(0) : E_ERR;
}

void e_shm_finalize(void)
{
    if (hal_board.dram)
        e_shm_put_shmtable();
}
