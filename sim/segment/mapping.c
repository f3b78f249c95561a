#include "sim/segment/mapping.h"

#include <errno.h>
#include <sys/mman.h>

#include "sim/util/size.h"

static size_t with_guards(size_t bytes)
{
    return size_add(bytes, (size_t)2 * SIM_GUARD_BYTES);
}

/* Address space that allows no access. What is not mapped over stays as the guards. */
static uint8_t *reserve(uintptr_t hint, size_t bytes)
{
    void *const room =
        mmap((void *)hint, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room == MAP_FAILED ? NULL : room;
}

static void *map_over(uint8_t *base, int fd, uint64_t at, size_t bytes)
{
    if (mmap(base, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE | MAP_FIXED, fd,
             (off_t)at) == MAP_FAILED) {
        const int cause = errno;
        sim_mapping_close(base, bytes);
        errno = cause;
        return NULL;
    }
    madvise(base, bytes, MADV_DONTDUMP); /* a core dump would write out the holes */
    return base;
}

void *sim_mapping_open(int fd, uint64_t at, size_t bytes, uintptr_t hint)
{
    uint8_t *const room = reserve(hint ? hint - SIM_GUARD_BYTES : 0, with_guards(bytes));
    return room ? map_over(room + SIM_GUARD_BYTES, fd, at, bytes) : NULL;
}

void *sim_mapping_open_aligned(int fd, uint64_t at, size_t bytes, size_t alignment)
{
    uint8_t *const room = reserve(0, size_add(with_guards(bytes), alignment));
    if (!room)
        return NULL;
    const uintptr_t base = size_round_up((uintptr_t)room + SIM_GUARD_BYTES, alignment);
    return map_over((uint8_t *)base, fd, at, bytes);
}

void sim_mapping_close(void *base, size_t bytes)
{
    munmap((uint8_t *)base - SIM_GUARD_BYTES, with_guards(bytes));
}
