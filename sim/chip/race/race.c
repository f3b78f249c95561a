#include "sim/chip/race.h"

#include "sim/chip/count.h"
#include "sim/chip/exact.h"
#include "sim/chip/interrupts.h"
#include "sim/chip/race/openshmem.h"
#include "sim/chip/race/report.h"
#include "sim/chip/sram.h"
#include "sim/pe/call.h"
#include "sim/pe/hooks.h"
#include "sim/pe/stack.h"
#include "sim/segment/order/site.h"

/* oshcc --race defines it. */
extern SIM_EXPORTED const char epimesh_chip_race[] __attribute__((weak));

struct range {
    uintptr_t begin; /* a global address */
    size_t bytes;
};

/*
 * A hook runs before its load, and a store may come between them. So the last load, of main and of
 * each nested handler, is looked at again before the next access.
 */
static struct last_load {
    struct range range;
    bool is_volatile; /* if not, only a flag of the host's matters */
    uint64_t host_time;
} last_loads[SIM_INTERRUPTS + 1];

/* Each channel's last move, which this core follows once it has waited. */
static union order_stamp last_moves[SIM_DMA_CHANNELS];

bool sim_race_is_on(void)
{
    return sim_order.tables && !sim_self.ending;
}

static struct range range_of(uintptr_t address, size_t bytes)
{
    address = sim_sram_widen(address, (uintptr_t)__builtin_frame_address(0));
    return (struct range){
        sim_exact_is_local(address) ? sim_chip_address(sim_self.slot, address) : address, bytes};
}

static uint32_t site_of(const void *address, const char *routine)
{
    return sim_order_site(address, sim_stack_capture(address), routine);
}

/* A register may show how far its core has got, or that a transfer is over. */
static void acquire_register(uint32_t slot, uint32_t offset)
{
    const uint32_t channel = (offset - SIM_REG_DMA) / sizeof(struct sim_dma);
    if (slot != sim_self.slot)
        sim_order_acquire_actor(order_actor_of(slot));
    else if (channel < SIM_DMA_CHANNELS)
        sim_order_acquire(last_moves[channel]);
}

static uint64_t host_time(void)
{
    return order_load(&order_actor(ORDER_HOST)->time);
}

/* The host may have set a flag in DRAM through a pointer, unseen. */
static void follow_host(void)
{
    if (!sim_order_follows((union order_stamp){.time = host_time(), .actor = ORDER_HOST}))
        sim_order_acquire_actor(ORDER_HOST);
}

static void acquire_stores(struct range range)
{
    uint32_t slot;
    if (sim_exact_is_register(range.begin, &slot))
        acquire_register(slot, sim_exact_offset(range.begin));
    else if (sim_exact_is_dram(range.begin))
        follow_host();
    sim_order_see(range.begin, range.bytes, false);
    sim_race_openshmem_saw(range.begin, range.bytes);
}

/* Holds interrupts, and brings the clock up to date. Returns where to note a load. */
static struct last_load *enter(void)
{
    sim_interrupts_hold();
    const uint32_t serving = sim_exact.own.registers->ipend % (1 << SIM_INTERRUPTS);
    struct last_load *const last = &last_loads[__builtin_popcount(serving)];
    if (last->is_volatile)
        acquire_stores(last->range);
    else if (last->range.bytes <= ORDER_FLAG_BYTES && last->host_time != host_time())
        sim_order_see(last->range.begin, last->range.bytes, true);
    *last = (struct last_load){.host_time = host_time()};
    if (sim_order_acquire_signals())
        sim_race_openshmem_acquire();
    return last;
}

static void release_to(uint32_t slot)
{
    sim_race_openshmem_release();
    sim_order_release_to(order_actor_of(slot));
}

/* Returns whether it is a plain load that polls. */
static bool touch(const struct sim_program_access *access, unsigned actor, bool by_program)
{
    const struct order_access own = {access->address,
                                     access->bytes,
                                     actor,
                                     access->use & SIM_USE_STORE,
                                     access->use & SIM_USE_VOLATILE,
                                     site_of(access->site, access->routine),
                                     access->use & SIM_USE_CONSTANT};
    if (access->use & SIM_USE_POLLING)
        sim_order_note_spinning(own.site);
    if (own.stores && sim_exact_is_dram(own.address) &&
        (own.is_volatile || (!by_program && own.bytes <= ORDER_FLAG_BYTES))) {
        union order_stamp flag = sim_order_stamp(false);
        flag.actor = actor;
        __atomic_store_n(&order_actor(actor)->flag_in_dram.bits, flag.bits, __ATOMIC_RELEASE);
    }
    sim_race_openshmem_access(access);
    sim_order_touch(&own, sim_race_report_actors);
    return sim_order_is_polling(&own);
}

static void see(struct sim_program_access access, unsigned actor, bool by_program)
{
    if (!sim_race_is_on())
        return;
    const struct range range = range_of(access.address, access.bytes);
    struct last_load *const last = enter();
    access.address = range.begin;
    uint32_t slot;
    const bool to_register = sim_exact_is_register(range.begin, &slot);
    if (!(access.use & SIM_USE_STORE)) {
        last->range = range;
        last->is_volatile = to_register || (access.use & SIM_USE_VOLATILE);
    }
    if (last->is_volatile)
        acquire_stores(range);
    else if (!to_register)
        last->is_volatile = touch(&access, actor, by_program); /* a poll is looked at again too */
    else if (slot != sim_self.slot)
        release_to(slot);
    sim_interrupts_release();
}

void sim_race_access(const struct sim_program_access *access)
{
    see(*access, sim_order.actor, true);
}

static void see_by_library(unsigned actor, uintptr_t address, size_t bytes, unsigned use)
{
    see((struct sim_program_access){address, bytes, use | SIM_USE_CALL, sim_call_routine(),
                                    sim_call_site()},
        actor, false);
}

void sim_race_library_access(uintptr_t address, size_t bytes, unsigned use)
{
    see_by_library(sim_order.actor, address, bytes, use);
}

static void copy(unsigned actor, uintptr_t to, uintptr_t from, size_t bytes, bool may_poll)
{
    if (!may_poll)
        see_by_library(actor, from, bytes, SIM_USE_LOAD);
    see_by_library(actor, to, bytes, SIM_USE_STORE);
    if (may_poll) /* last, so that it is looked at again */
        see_by_library(actor, from, bytes, SIM_USE_VOLATILE);
}

void sim_race_copy(uintptr_t to, uintptr_t from, size_t bytes)
{
    copy(sim_order.actor, to, from, bytes, bytes <= ORDER_FLAG_BYTES); /* as with e_read */
}

void sim_race_saw(uintptr_t address, size_t bytes)
{
    if (!sim_race_is_on())
        return;
    enter();
    acquire_stores(range_of(address, bytes));
    sim_interrupts_release();
}

void sim_race_signal(uint32_t slot)
{
    if (!sim_race_is_on() || slot == sim_self.slot)
        return;
    enter();
    release_to(slot);
    sim_interrupts_release();
}

void sim_race_dma_copy(unsigned channel, uintptr_t to, uintptr_t from, size_t bytes)
{
    if (!sim_race_is_on())
        return;
    const unsigned actor = order_channel_of(sim_order.actor, channel);
    copy(actor, to, from, bytes, bytes <= ORDER_FLAG_BYTES && sim_exact_is_remote(from));
    last_moves[channel] = sim_order_stamp(true);
    last_moves[channel].actor = actor;
}

void sim_race_load(void)
{
    char error[SIM_ERROR_BYTES];
    if (!epimesh_chip_race)
        return;
    if (!sim_order_open(&sim_self.segment, sim_segment_descriptor, order_actor_of(sim_self.slot),
                        error))
        sim_fail(SIM_EXIT_FAILURE, "--race: %s", error);
    sim_order_add_program();
    sim_order_acquire_all();
}

const struct sim_tool sim_race_tool = {.start = sim_race_is_on,
                                       .begin = sim_race_openshmem_begin,
                                       .end = sim_race_openshmem_end,
                                       .needs_every_event = true};
