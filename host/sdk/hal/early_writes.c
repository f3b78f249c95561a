/*
 * What a host writes to a core before it loads it. Up to eSDK 2015.1 the loader took only S-records
 * and left the rest of SRAM alone, and hosts of that time count on it. Later loaders zero SRAM, and
 * their hosts count on that. So a load zeroes it, and one of S-records then puts these bytes back.
 */
#include <stdlib.h>
#include <string.h>

#include "host/sdk/hal/hal.h"
#include "host/util/util.h"

static uint8_t *copies[SIM_CHIP_MOST_CORES]; /* of SRAM, by core index */

void hal_early_writes_note(uint32_t slot, uint32_t offset, size_t bytes)
{
    uint8_t **const copy = &copies[host_index_of_slot(slot)];
    if (offset >= SIM_SRAM_BYTES || !hal_in_state(host_mask_of_slot(slot), SIM_CORE_EMPTY))
        return;
    if (!*copy)
        *copy = host_allocate(SIM_SRAM_BYTES, 1);
    memcpy(*copy + offset, hal_window(slot) + offset, bytes);
}

void hal_early_writes_forget(host_core_mask mask)
{
    for (host_core_mask rest = mask; rest; rest &= rest - 1) {
        free(copies[__builtin_ctzll(rest)]);
        copies[__builtin_ctzll(rest)] = NULL;
    }
}

/* The configuration wins, and so does any byte that the load has set. True if any has changed. */
static bool restore(uint8_t *sram, const uint8_t *copy)
{
    bool changed = false;
    for (size_t at = SIM_PROGRAM_AT; copy && at < SIM_SRAM_BYTES; at++)
        if (copy[at] && !sram[at]) {
            sram[at] = copy[at];
            changed = true;
        }
    return changed;
}

void hal_early_writes_restore(const char *caller, const char *path, host_core_mask mask)
{
    static bool has_warned;
    const char *const suffix = strrchr(path, '.');
    const bool is_srec = suffix && strcasecmp(suffix, ".srec") == 0;
    bool changed = false;
    for (host_core_mask rest = mask; is_srec && rest; rest &= rest - 1)
        changed |= restore(hal_window(host_first_slot(rest)), copies[__builtin_ctzll(rest)]);
    hal_early_writes_forget(mask);
    if (changed && !has_warned)
        hal_fail(caller,
                 "warning: what the host wrote to SRAM before it loaded %s is kept, as up "
                 "to eSDK 2015.1; a later loader erases it",
                 path);
    has_warned |= changed;
}
