#include "sim/memory/address.h"

#include "sim/memory/globals.h"
#include "sim/memory/map.h"
#include "sim/memory/programs.h"
#include "sim/pe/call.h"
#include "sim/pe/finding.h"
#include "sim/segment/eventcount.h"

struct sim_string (*sim_map_explain_fault)(const void *address);
bool (*sim_map_explain_range)(uintptr_t address, size_t bytes, char reason[SIM_ERROR_BYTES]);
void (*sim_map_see_buffer)(const void *address, size_t bytes);

uint64_t sim_offset_elsewhere(const volatile void *address)
{
    for (size_t i = 1; i < SIM_REGIONS; i++)
        if (sim_region_has(&sim_self.globals[i], address))
            return sim_region_offset(&sim_self.globals[i], address);
    return SIM_OFFSET_PRIVATE | ((uintptr_t)address - sim_self.globals[0].begin);
}

void *sim_address_elsewhere(int pe, uint64_t offset)
{
    if (offset < SIM_OFFSET_PRIVATE)
        return sim_control_block_of(pe)->control + (offset - SIM_OFFSET_CONTROL);
    void *const address =
        (void *)(uintptr_t)((offset + sim_self.globals[0].begin) & ~SIM_OFFSET_PRIVATE);
    /* Even without checks: another PE has no such place. */
    if (pe != sim_self.pe && !sim_globals_are_constant(address, 1))
        sim_stop(SIM_FINDING_ADDRESS, "misuse: PE %d in %s: %p is not a symmetric address",
                 sim_self.pe, sim_call_routine(), address);
    return address;
}

bool sim_is_symmetric(const void *address, int pe)
{
    return (sim_offset_of(address) < SIM_OFFSET_CONTROL || sim_globals_are_constant(address, 1)) &&
           sim_programs_share(address, pe);
}

/* Tells the daemon where to look for stores. The PEs run one program, so one speaks for all. */
static void expose(uint64_t offset)
{
    static uint32_t oldest;
    struct sim_common *const common = sim_self.segment.common;
    const uint32_t me = (uint32_t)sim_self.pe + 1, exposing = sim_load(&common->exposing_pe);
    if (exposing != me && (exposing != 0 || !sim_replace(&common->exposing_pe, 0, me)))
        return;
    for (size_t i = 0; i < SIM_EXPOSED_RANGES; i++)
        if (__atomic_load_n(&common->exposed_ends[i], __ATOMIC_RELAXED) - 1 - offset <
            SIM_EXPOSED_BYTES)
            return;
    __atomic_store_n(&common->exposed_ends[sim_add(&oldest, 1) % SIM_EXPOSED_RANGES],
                     offset + SIM_EXPOSED_BYTES, __ATOMIC_RELAXED);
}

void *sim_pointer(const void *address, int pe)
{
    if (!sim_is_symmetric(address, pe))
        return NULL;
    if (pe == sim_self.pe && sim_self.segment.header->map == SIM_MAP_WIDE)
        return (void *)address;
    if (!sim_load(&sim_self.cores[0].raw_stores)) {
        __atomic_store_n(&sim_self.cores[0].raw_stores, 1, __ATOMIC_SEQ_CST);
        for (int sleeper = 0; sleeper < sim_self.pes; sleeper++)
            sim_eventcount_notify(&sim_core_of(sleeper)->eventcount);
    }
    const uint64_t offset = sim_offset_of(address);
    if (sim_self.oversubscribed)
        expose(offset);
    return sim_address(pe, offset);
}
