/* Natively malloc has no limit. This counts what the same blocks would take of the chip's arena. */
#include <stdlib.h>

#include "sim/chip/exact.h"
#include "sim/chip/twin/twin.h"
#include "sim/util/size.h"

enum {
    GRAIN_BYTES = 8, /* a block is a multiple of this, and its record takes as much again */
    MOST_BLOCKS = SIM_SRAM_BYTES / (2 * GRAIN_BYTES),
};

static struct {
    uintptr_t block;
    size_t cost;
} live[MOST_BLOCKS];
static size_t count, used;
static bool reported;

void sim_twin_allocated(uintptr_t block, size_t bytes, const void *site)
{
    if (!block || !sim_twin.arena_bytes || reported || count == MOST_BLOCKS)
        return;
    const size_t cost = size_round_up(size_max(bytes, 1), GRAIN_BYTES) + GRAIN_BYTES;
    if (cost <= sim_twin.arena_bytes - used) {
        live[count].block = block;
        live[count++].cost = cost;
        used += cost;
        return;
    }
    reported = true;
    sim_finding(SIM_FINDING_CHIP_MALLOC,
                "%s allocates %s at %s\n"
                "  on the chip that returns null: malloc has %u bytes, and %zu are in use\n"
                "  -Wl,--defsym=chip_malloc_bytes=N gives it more",
                sim_say_pe(sim_self.pe).text, sim_say_bytes(bytes).text, sim_say_site(site).text,
                sim_twin.arena_bytes, used);
}

void sim_twin_freed(uintptr_t block)
{
    for (size_t i = count; i-- > 0;) {
        if (live[i].block == block) {
            used -= live[i].cost;
            live[i] = live[--count];
            return;
        }
    }
}
