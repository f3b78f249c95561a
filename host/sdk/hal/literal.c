/* The host's side of sim/segment/sram_use.h. */
#include <string.h>

#include "host/sdk/hal/hal.h"
#include "sim/segment/sram_use.h"

enum {
    REMEMBERED_SITES = 64
};

/* A host that polls would tell the board each time. */
static bool is_reported(uintptr_t site)
{
    static uintptr_t sites[REMEMBERED_SITES];
    return __atomic_exchange_n(&sites[site % REMEMBERED_SITES], site, __ATOMIC_RELAXED) == site;
}

static bool is_zero(const uint8_t *data, size_t bytes)
{
    return data[0] == 0 && memcmp(data, data + 1, bytes - 1) == 0;
}

void hal_check_literal(const char *caller, const void *site, uint32_t slot, uint32_t begin,
                       size_t bytes, const void *written)
{
    /* A read from before the program is a dump of the memory, whatever is in it. */
    if (bytes == 0 || begin >= SIM_SRAM_BYTES || (!written && begin < SIM_PROGRAM_AT))
        return;
    struct sim_sram_use *const use = (void *)(hal_window(slot) + SIM_SRAM_USE_AT);
    const uint32_t end = begin + (uint32_t)bytes;
    /* Hosts clear more than they use. */
    if (!written || !is_zero(written, bytes))
        sim_sram_use_claim(use, (union sim_sram_claim){{(uint16_t)end, SIM_SRAM_HOST, 0}});
    struct sim_part owner;
    if (!sim_sram_use_collides(use, begin, end, &owner) || is_reported((uintptr_t)site))
        return;
    const uint64_t numbers[] = {slot,      begin,          end, owner.kind, owner.begin,
                                owner.end, (uintptr_t)site};
    struct host_draft request = host_draft_new("literal");
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        host_draft_add_number(&request, numbers[i]);
    host_draft_add(&request, caller);
    hal_ask(caller, &request);
}
