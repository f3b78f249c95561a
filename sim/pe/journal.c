#include "sim/pe/journal.h"

#include <sys/single_threaded.h>

enum {
    PROBES = 16
};

struct sim_journal sim_journal;

static uint64_t count(uint64_t *counter)
{
    return __libc_single_threaded ? (*counter)++ : __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

static uint8_t index_of(uint64_t site)
{
    for (uint32_t probe = 0;; probe++) {
        const uint8_t index = ((uint32_t)site + probe) % SIM_JOURNAL_SITES;
        struct sim_journal_site *const entry = &sim_journal.sites[index];
        if (entry->site == site)
            return index;
        if (entry->site == 0 || probe == PROBES) {
            sim_journal.has_evicted |= entry->site != 0;
            *entry = (struct sim_journal_site){site, (uintptr_t)sim_call_routine(), 0};
            return index;
        }
    }
}

void sim_journal_collective(void)
{
    const uint8_t index = index_of((uintptr_t)sim_call_site());
    count(&sim_journal.sites[index].calls);
    sim_journal.recent[count(&sim_journal.collectives) % SIM_JOURNAL_COLLECTIVES] = index;
}

void sim_journal_block(const struct sim_block *block)
{
    sim_journal.blocks[sim_journal.allocations++ % SIM_JOURNAL_BLOCKS] = (struct sim_journal_block){
        block->address, block->bytes, (uintptr_t)block->allocated_at, (uintptr_t)block->name};
}
