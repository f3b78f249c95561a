#include "sim/chip/count.h"

#include "sim/chip/exact.h"

/* What is neither a core's nor DRAM is this process's own. */
static uint16_t slot_at(uintptr_t address)
{
    uint32_t slot;
    if (sim_exact_is_dram(address))
        return SIM_SLOT_OUTSIDE;
    return (uint16_t)(sim_exact_slot_of(address, &slot) ? slot : sim_self.slot);
}

bool sim_exact_is_remote(uintptr_t address)
{
    return slot_at(address) != sim_self.slot;
}

void sim_exact_count_copy(const struct sim_count *count, enum sim_traffic traffic, uintptr_t to,
                          uintptr_t from, size_t bytes)
{
    if (!count->open)
        return;
    struct sim_path path = {slot_at(from), slot_at(to), traffic, SIM_WAY_STORE};
    if (path.from != sim_self.slot)
        path.way = SIM_WAY_LOAD;
    sim_count_transfer(count, path, sim_volume_of_copy(bytes));
}

void sim_exact_count_dma(const struct sim_count *count, uintptr_t to, uintptr_t from,
                         struct sim_volume volume)
{
    if (!count->open)
        return;
    struct sim_path path = {slot_at(from), slot_at(to), SIM_TRAFFIC_PAYLOAD, SIM_WAY_DMA_WRITE};
    if (path.from != sim_self.slot)
        path.way = SIM_WAY_DMA_READ;
    sim_count_transfer(count, path, volume);
}
