/*
 * Natively malloc has no limit. This repeats the program's calls on an arena like the chip's, as
 * libshmem/port/epiphany/libc/malloc.c would make them.
 */
#include "libshmem/heap/arena.h"
#include "sim/chip/exact.h"
#include "sim/chip/twin/twin.h"
#include "sim/util/size.h"

enum {
    MOST_BLOCKS = SIM_SRAM_BYTES / (ARENA_ALIGNMENT + sizeof(struct arena_block))
};

static _Alignas(SIM_FIRST_PAGE_BYTES) uint8_t sram[SIM_SRAM_BYTES];
static struct arena arena;
static struct pair {
    uintptr_t native;
    void *on_chip;
} live[MOST_BLOCKS];
static size_t count;
static bool reported;

static bool has_arena(void)
{
    if (!arena.end && sim_twin.arena_bytes - 1 < SIM_SRAM_BYTES) {
        const struct sim_part *const part =
            sim_sram_map_find(&sim_twin, SIM_PART_MALLOC, 0, SIM_SRAM_BYTES);
        const size_t begin = part ? part->begin : 0;
        struct arena_block *const end = (void *)(sram + (part ? part->end : sim_twin.arena_bytes));
        arena = (struct arena){.start = (uintptr_t)sram + begin, .blocks = end, .end = end};
    }
    return arena.end && !reported;
}

static struct pair *pair_of(uintptr_t native)
{
    for (size_t i = count; i-- > 0;)
        if (live[i].native == native)
            return &live[i];
    return NULL;
}

static void report(size_t bytes, const void *site)
{
    size_t used = 0;
    for (const struct arena_block *block = arena.blocks; block < arena.end; block++)
        used += size_round_up(block->end - block->start, ARENA_ALIGNMENT) + sizeof *block;
    const bool is_split = bytes + sizeof *arena.blocks <= sim_twin.arena_bytes - used;
    reported = true;
    sim_finding(SIM_FINDING_CHIP_MALLOC,
                "%s allocates %s at %s\n"
                "  on the chip that returns null: malloc has %u bytes, and %zu are in use%s\n"
                "  -Wl,--defsym=chip_malloc_bytes=N gives it more",
                sim_say_pe(sim_self.pe).text, sim_say_bytes(bytes).text, sim_say_site(site).text,
                sim_twin.arena_bytes, used, is_split ? "; the rest is in smaller pieces" : "");
}

void sim_twin_allocated(uintptr_t block, size_t bytes, size_t alignment, uintptr_t resized,
                        const void *site)
{
    if (!block || !has_arena())
        return;
    struct pair *const before = pair_of(resized);
    if (before && arena_resize(&arena, before->on_chip, size_max(bytes, 1))) {
        before->native = block;
        return;
    }
    void *const on_chip = arena_allocate(&arena, alignment, size_max(bytes, 1));
    if (!on_chip) {
        report(bytes, site);
        return;
    }
    sim_twin_freed(resized);
    live[count++] = (struct pair){block, on_chip};
}

void sim_twin_freed(uintptr_t block)
{
    struct pair *const pair = pair_of(block);
    if (!pair)
        return;
    arena_release(&arena, pair->on_chip);
    *pair = live[--count];
}
