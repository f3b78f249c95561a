#include "sim/chip/dma.h"

#include <stdlib.h>

#include "sim/chip/elib/elib.h"
#include "sim/util/atomic.h"

enum {
    HALF = 16,
    LOW_HALF = 0xffff,
    ITEM_SIZE_SHIFT = 5,
    STATE_MASK = 0xf,
    STATE_BUSY = 5,
    DESCRIPTORS_AT_ONCE = 256, /* a chain may be a ring */
};

struct channel {
    const struct sim_register_view *view;
    unsigned number;
    struct sim_dma *dma;
    struct sim_dma_rest *rest;
};

static struct channel channel_of(const struct sim_register_view *view, unsigned number)
{
    return (struct channel){view, number, &view->registers->dma[number],
                            &view->registers->dma_rest[number]};
}

uintptr_t sim_dma_descriptor_at(uint32_t low_bits)
{
    if (low_bits < SIM_SRAM_BYTES)
        return low_bits;
    const uintptr_t global = (SIM_GLOBALS_AT & ~LOW_HALF) | low_bits;
    return global < sim_program.globals_end ? global : ((SIM_STACK_END - 1) & ~LOW_HALF) | low_bits;
}

/* A descriptor's local addresses are those of the channel's core. */
static uintptr_t as_seen_here(const struct channel *channel, uintptr_t address)
{
    return sim_exact_is_local(address) && channel->view->slot != sim_self.slot
               ? sim_chip_address(channel->view->slot, address)
               : address;
}

static void begin(const struct channel *channel, uint32_t descriptor_bits)
{
    struct sim_dma *const dma = channel->dma;
    if (dma->count <= LOW_HALF)
        dma->count |= 1 << HALF;
    channel->rest->inner_count = dma->count & LOW_HALF;
    sim_store(&dma->status,
              descriptor_bits << HALF | (dma->config & E_DMA_ENABLE ? STATE_BUSY : 0));
}

static void fetch(const struct channel *channel)
{
    struct sim_dma *const dma = channel->dma;
    const uint32_t bits = dma->config >> HALF;
    const uintptr_t at = as_seen_here(channel, sim_dma_descriptor_at(bits));
    if (at % _Alignof(e_dma_desc_t))
        sim_refuse(SIM_FINDING_ALIGNMENT,
                   "the DMA descriptor at 0x%zx is misaligned: it needs 8 bytes", at);
    const e_dma_desc_t *const descriptor = sim_exact_memory(at, sizeof *descriptor, "descriptor");
    dma->stride = descriptor->inner_stride;
    dma->count = descriptor->count;
    dma->source = (uintptr_t)descriptor->src_addr;
    dma->destination = (uintptr_t)descriptor->dst_addr;
    dma->config = descriptor->config & ~(uint32_t)E_DMA_STARTUP;
    channel->rest->outer_stride = descriptor->outer_stride;
    begin(channel, bits);
}

static void finish(const struct channel *channel)
{
    struct sim_dma *const dma = channel->dma;
    const uint32_t config = dma->config;
    if (sim_seed_is_on && channel->view->slot != sim_self.slot)
        sim_seed_reach(sim_chip_address(channel->view->slot, 0));
    if (sim_seed_is_on)
        sim_seed_note_change();
    sim_race_signal(channel->view->slot); /* a slave's core may now find it idle */
    if (config & E_DMA_CHAIN) {
        fetch(channel);
    } else {
        dma->config &= ~(uint32_t)E_DMA_ENABLE;
        sim_store(&dma->status, dma->status & ~(uint32_t)STATE_MASK);
    }
    const unsigned interrupt = E_DMA0_INT + channel->number;
    if ((config & E_DMA_IRQEN) && channel->view->slot == sim_self.slot)
        sim_interrupts_raise_soon(interrupt);
    else if (config & E_DMA_IRQEN)
        sim_registers_raise(channel->view, 1U << interrupt);
}

static uint32_t stride(uint32_t half, bool shifted)
{
    return (uint32_t)(int16_t)half << (shifted ? HALF : 0);
}

/* Past `items` of a row. After a row's last, the outer strides apply in place of the inner. */
static void step(const struct channel *channel, uint32_t items)
{
    struct sim_dma *const dma = channel->dma;
    const uint32_t config = dma->config, outer = channel->rest->outer_stride;
    dma->count -= items;
    const bool ends_row = (dma->count & LOW_HALF) == 0;
    dma->source += (items - ends_row) * stride(dma->stride, config & E_DMA_SHIFT_SRC_IN);
    dma->destination +=
        (items - ends_row) * stride(dma->stride >> HALF, config & E_DMA_SHIFT_DST_IN);
    if (!ends_row)
        return;
    dma->source += stride(outer, config & E_DMA_SHIFT_SRC_OUT);
    dma->destination += stride(outer >> HALF, config & E_DMA_SHIFT_DST_OUT);
    dma->count -= 1 << HALF;
    if (dma->count)
        dma->count |= channel->rest->inner_count;
}

static uint32_t item_bytes(const struct sim_dma *dma)
{
    return 1U << ((dma->config & E_DMA_DWORD) >> ITEM_SIZE_SHIFT);
}

static void move(const struct channel *channel, uintptr_t from, uint32_t items,
                 const struct sim_count *count, bool is_first)
{
    const struct sim_dma *const dma = channel->dma;
    const uint32_t size = item_bytes(dma);
    if ((from | dma->destination) % size)
        sim_refuse(SIM_FINDING_ALIGNMENT,
                   "DMA channel %u: a transfer of %u-byte items from 0x%zx to 0x%x is misaligned",
                   channel->number, size, from, dma->destination);
    const uintptr_t to = as_seen_here(channel, dma->destination);
    if (dma->config & E_DMA_MASTER)
        sim_race_dma_copy(channel->number, to, from, items * size);
    else
        sim_race_copy(to, from, items * size);
    sim_exact_move(to, from, items * size);
    sim_exact_count_dma(count, to, from, (struct sim_volume){is_first, items, items * size});
    step(channel, items);
}

static void run_master(const struct channel *channel)
{
    const struct sim_dma *const dma = channel->dma;
    const uint32_t size = item_bytes(dma);
    const bool contiguous = dma->stride == (size << HALF | size) &&
                            !(dma->config & (E_DMA_SHIFT_SRC_IN | E_DMA_SHIFT_DST_IN));
    uintptr_t last = 0;
    struct sim_count count = sim_count_begin(true);
    for (bool is_first = true; dma->count & LOW_HALF; is_first = false) {
        last = dma->destination;
        move(channel, dma->source, contiguous ? dma->count & LOW_HALF : 1, &count, is_first);
    }
    sim_count_end(&count);
    if (dma->config & (E_DMA_IRQEN | E_DMA_MSGMODE)) /* as good as a wait */
        sim_race_saw(SIM_REG_DMA + channel->number * sizeof *dma, sizeof dma->config);
    uint32_t slot;
    if ((dma->config & E_DMA_MSGMODE) && sim_exact_slot_of(last, &slot) && slot != sim_self.slot) {
        const struct sim_register_view receiver = sim_exact_view(slot);
        if (sim_seed_is_on)
            sim_seed_reach(last);
        sim_race_signal(slot);
        sim_registers_raise(&receiver, 1U << E_MESSAGE_INT);
    }
    finish(channel);
}

static bool is_busy_as(const struct sim_dma *dma, uint32_t master)
{
    return (sim_load(&dma->status) & STATE_MASK) &&
           (dma->config & (E_DMA_ENABLE | E_DMA_MASTER)) == (E_DMA_ENABLE | master);
}

/*
 * A program that asks for an interrupt works on while its data comes in, and may look at what the
 * buffer held before. So such a read lands with its interrupt. Only this core could tell.
 */
static volatile bool is_deferred[SIM_DMA_CHANNELS];

static void defer_if_read(const struct channel *channel)
{
    static bool ends_at_exit;
    const struct sim_dma *const dma = channel->dma;
    if (!(dma->config & E_DMA_IRQEN) || !sim_exact_is_local(dma->destination) ||
        sim_exact_is_local(dma->source) || !sim_program.group_config ||
        sim_seed_is_on) /* or there are no ticks */
        return;
    is_deferred[channel->number] = true;
    sim_interrupts_put_off();
    ends_at_exit = ends_at_exit || atexit(sim_interrupts_catch_up) == 0;
}

/* Under --seed, all of a descriptor's data moves at its last cycle. 0 if none is under way. */
static uint64_t ends_at[SIM_DMA_CHANNELS];

static bool has_had_its_time(const struct channel *channel)
{
    const struct sim_dma *const dma = channel->dma;
    uint64_t *const end = &ends_at[channel->number];
    if (*end == 0)
        *end = sim_cycles_now() + sim_seed_dma_cycles((uint64_t)(dma->count >> HALF) *
                                                      (dma->count & LOW_HALF) * item_bytes(dma));
    if (*end > sim_cycles_now())
        return false;
    *end = 0;
    return true;
}

uint64_t sim_dma_deadline(void)
{
    return sim_cycles_earlier(ends_at[0], ends_at[1]);
}

bool sim_dma_was_commanded(void)
{
    for (unsigned number = 0; number < SIM_DMA_CHANNELS; number++) {
        const struct sim_dma *const dma = &sim_exact.own.registers->dma[number];
        const bool is_busy = dma->status & STATE_MASK, is_enabled = dma->config & E_DMA_ENABLE;
        if ((dma->config & E_DMA_STARTUP) || is_busy != is_enabled ||
            (is_busy_as(dma, E_DMA_MASTER) && !ends_at[number]))
            return true;
    }
    return false;
}

void sim_dma_catch_up(void)
{
    for (unsigned number = 0; number < SIM_DMA_CHANNELS; number++)
        if (is_deferred[number] || ends_at[number]) {
            is_deferred[number] = false;
            sim_dma_advance();
        }
}

void sim_dma_advance(void)
{
    for (unsigned number = 0; number < SIM_DMA_CHANNELS; number++) {
        const struct channel channel = channel_of(&sim_exact.own, number);
        struct sim_dma *const dma = channel.dma;
        const uint32_t config = sim_load(&dma->config);
        const bool busy = dma->status & STATE_MASK;
        if (config & E_DMA_STARTUP) {
            fetch(&channel);
            defer_if_read(&channel);
        } else if (busy && !(config & E_DMA_ENABLE)) {
            dma->status &= ~(uint32_t)STATE_MASK;
        } else if (!busy && (config & E_DMA_ENABLE) && dma->count) { /* set up by its registers */
            channel.rest->outer_stride = dma->stride;
            begin(&channel, 0);
        }
        for (int left = is_deferred[number] ? 0 : DESCRIPTORS_AT_ONCE;
             left > 0 && is_busy_as(dma, E_DMA_MASTER) &&
             (!sim_seed_is_on || has_had_its_time(&channel));
             left--)
            run_master(&channel);
        if (!is_busy_as(dma, E_DMA_MASTER))
            ends_at[number] = 0;
    }
}

bool sim_dma_feed(const struct sim_register_view *view, uint32_t offset, uint32_t value)
{
    const uint32_t number = (offset - SIM_REG_DMA) / sizeof(struct sim_dma);
    const uint32_t word =
        ((offset - SIM_REG_DMA) % sizeof(struct sim_dma) - offsetof(struct sim_dma, automatic)) /
        sizeof value;
    if (number >= SIM_DMA_CHANNELS || word > 1)
        return false;
    const struct channel channel = channel_of(view, number);
    struct sim_dma *const dma = channel.dma;
    sim_wait_for_lock(&channel.rest->lock);
    const bool waits = is_busy_as(dma, 0) && (dma->count & LOW_HALF);
    dma->automatic[word] = value;
    if (waits && word == (item_bytes(dma) > sizeof value)) {
        const uint64_t item __attribute__((aligned(8))) =
            dma->automatic[0] | (uint64_t)dma->automatic[1] << 32;
        struct sim_count count = sim_count_begin(false);
        move(&channel, (uintptr_t)&item, 1, &count, false);
        sim_count_end(&count);
        if (dma->count == 0)
            finish(&channel);
    }
    sim_store(&channel.rest->lock, 0);
    return waits;
}
