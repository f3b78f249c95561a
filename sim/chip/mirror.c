#include "sim/chip/mirror.h"

#include <string.h>
#include <sys/mman.h>

#include "sim/chip/exact.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"

/* This far above the program and its malloc there is nothing, and above the chip there is room. */
#define DISTANCE UINT32_C(0x40000000)
#define CHIP_BEGIN UINT32_C(0x80000000)
#define CHIP_END UINT32_C(0xa0000000)

enum {
    PAGE_BYTES = 4096
};

static bool has_room;

static bool open_part(uint8_t *window, uintptr_t begin, uintptr_t end)
{
    return mprotect(window + begin, end - begin, PROT_READ | PROT_WRITE) == 0;
}

/* With a very large `ulimit -s` the libraries lie in the way, and `ulimit -v` may refuse. */
static bool reserve_room(void)
{
    void *const room = (void *)(DISTANCE + CHIP_BEGIN);
    return (uintptr_t)reserve_room >= DISTANCE + CHIP_END &&
           mmap(room, CHIP_END - CHIP_BEGIN, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) == room;
}

struct sim_mirror sim_mirror_create(void)
{
    uint8_t *const window =
        mmap((void *)DISTANCE, SIM_STACK_END, PROT_NONE, MAP_SHARED, sim_self.segment.fd,
             (off_t)sim_window_at(sim_self.segment.header, sim_self.slot));
    if (window == MAP_FAILED || !open_part(window, SIM_FIRST_PAGE_BYTES, SIM_SRAM_BYTES) ||
        !open_part(window, SIM_GLOBALS_AT, size_round_up(sim_program.globals_end, PAGE_BYTES)) ||
        !open_part(window, SIM_STACK_AT, SIM_STACK_END))
        return (struct sim_mirror){0};
    has_room = (uintptr_t)window == DISTANCE && reserve_room();
    return (struct sim_mirror){(uintptr_t)window, has_room ? CHIP_END : SIM_STACK_END};
}

static bool copy_constants(void *image, const void *page)
{
    if (mmap(image, PAGE_BYTES, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != image)
        return false;
    memcpy(image, page, PAGE_BYTES);
    return mprotect(image, PAGE_BYTES, PROT_READ) == 0;
}

bool sim_mirror_add(uintptr_t address, bool is_constant)
{
    static uint8_t *last;
    uint8_t *const page = (void *)size_round_down(address, PAGE_BYTES);
    void *const image = (void *)((uintptr_t)page + DISTANCE);
    if (is_constant)
        return copy_constants(image, page);
    const bool again = page == last; /* so the page itself does not allow the access */
    last = again ? NULL : page;
    /* pe-watch would miss a write through a mapping that is newer than the watch. */
    if (again || sim_proc_status(SIM_PROC_SELF).tracer)
        return false;
    /* From no bytes, mremap maps shared memory a second time, and refuses any other. */
    return mremap(page, 0, PAGE_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED, image) == image;
}

bool sim_mirror_is_spare(uintptr_t address)
{
    const uintptr_t original = address - DISTANCE;
    uint32_t slot;
    return has_room && original >= CHIP_BEGIN && original < CHIP_END &&
           !sim_exact_slot_of(original, &slot) && !sim_exact_is_dram(original);
}
