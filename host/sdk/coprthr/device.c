/* The device and its memory. The host maps DRAM where the cores have it. */
#include "host/sdk/coprthr/device.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "libshmem/heap/arena.h"

enum {
    DESCRIPTOR = 0 /* there is one chip */
};

static unsigned times_open;
static struct arena dram;

static bool map_dram(const char *caller)
{
    void *const wanted = (void *)(uintptr_t)SIM_DRAM_ADDRESS;
    const struct sim_segment *segment = &hal_board.segment;
    if (!dram.start &&
        mmap(wanted, SIM_DRAM_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE,
             hal_segment_descriptor(), (off_t)segment->header->areas[SIM_AREA_DRAM].at) != wanted) {
        hal_fail(caller, "cannot map DRAM at 0x%x: %s", SIM_DRAM_ADDRESS,
                 errno == EEXIST ? "something else is there, such as a 64-bit sanitizer"
                                 : strerror(errno));
        return false;
    }
    struct arena_block *const end = (void *)(uintptr_t)(SIM_DRAM_ADDRESS + SIM_DRAM_BYTES);
    if (!dram.start)
        dram = (struct arena){.start = SIM_DRAM_ADDRESS, .blocks = end, .end = end};
    return true;
}

int coprthr_dopen(const char *device, int flags)
{
    (void)flags;
    if (!device || strcmp(device, COPRTHR_DEVICE_E32) != 0)
        return hal_fail(__func__, "the only device is COPRTHR_DEVICE_E32");
    if (e_init(NULL) != E_OK || !map_dram(__func__))
        return -1;
    times_open++;
    return DESCRIPTOR;
}

bool coprthr_is_open(const char *caller, int dd)
{
    if (dd != DESCRIPTOR || times_open == 0)
        hal_fail(caller, "device %d is not open: call coprthr_dopen first", dd);
    return dd == DESCRIPTOR && times_open > 0;
}

int coprthr_dclose(int dd)
{
    if (!coprthr_is_open(__func__, dd))
        return EBADF;
    if (--times_open > 0)
        return 0;
    coprthr_cancel(__func__);
    return e_finalize() == E_OK ? 0 : EIO;
}

coprthr_mem_t coprthr_dmalloc(int dd, size_t size, int flags)
{
    (void)flags;
    if (!coprthr_is_open(__func__, dd))
        return NULL;
    const uintptr_t address = (uintptr_t)arena_allocate(&dram, ARENA_ALIGNMENT, size ? size : 1);
    if (!address) {
        hal_fail(__func__, "there is no room for %zu bytes in DRAM's %u", size, SIM_DRAM_BYTES);
        return NULL;
    }
    coprthr_mem_t mem = host_allocate(1, sizeof *mem);
    *mem = (struct coprthr_mem){address, size};
    return mem;
}

void coprthr_dfree(int dd, coprthr_mem_t mem)
{
    (void)dd;
    if (mem)
        arena_release(&dram, (void *)mem->address);
    free(mem);
}

void *coprthr_memptr(coprthr_mem_t mem, int flags)
{
    (void)flags;
    return mem ? (void *)mem->address : NULL;
}

static void *part_of(const char *caller, int dd, coprthr_mem_t mem, size_t offset, size_t size)
{
    if (!coprthr_is_open(caller, dd))
        return NULL;
    if (mem && offset <= mem->bytes && size <= mem->bytes - offset)
        return (void *)(mem->address + offset);
    hal_fail(caller, "%zu bytes at offset %zu are out of bounds: the memory has %zu", size, offset,
             mem ? mem->bytes : 0);
    return NULL;
}

coprthr_event_t coprthr_dwrite(int dd, coprthr_mem_t mem, size_t offset, const void *from,
                               size_t size, int flags)
{
    (void)flags;
    void *part = part_of(__func__, dd, mem, offset, size);
    if (part)
        hal_copy_out(part, from, size);
    return part;
}

coprthr_event_t coprthr_dread(int dd, coprthr_mem_t mem, size_t offset, void *to, size_t size,
                              int flags)
{
    (void)flags;
    void *part = part_of(__func__, dd, mem, offset, size);
    if (part) {
        hal_note_read(part);
        hal_copy_in(to, part, size);
    }
    return part;
}
