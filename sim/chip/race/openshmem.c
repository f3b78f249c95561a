#include "sim/chip/race/openshmem.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "sim/chip/exact.h"
#include "sim/chip/interrupts.h"
#include "sim/segment/order/clock.h"
#include "sim/tools/race/race.h"

static struct race_local *local(void)
{
    static struct race_local only;
    return &only;
}

/* Its calls are null until the detector has started. */
static struct race_link hooks = {.local = local};

static unsigned actor_of(int pe)
{
    return order_actor_of(
        sim_slot_of_pe(sim_self.segment.header, &sim_self.assignment->workgroup, (uint32_t)pe));
}

static uint64_t shadow_at(int pe)
{
    return sim_order_openshmem_shadow_at(actor_of(pe));
}

static void clear(uint64_t at, uint64_t bytes)
{
    if (fallocate(sim_segment_descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)at,
                  (off_t)bytes) != 0)
        sim_fail(SIM_EXIT_FAILURE, "--race: cannot clear its memory: %s", strerror(errno));
}

/* A board keeps what earlier programs left. The first shmem_init's barrier comes after this. */
static void clear_own_part(void)
{
    clear(shadow_at(sim_self.pe), ORDER_OPENSHMEM_SHADOW_BYTES);
    if (sim_self.pe == 0)
        clear(sim_order_openshmem_pool_at(actor_of(0)), ORDER_OPENSHMEM_POOL_BYTES);
    struct order_actor *const own = order_actor(sim_order.actor);
    own->openshmem_pid = sim_self.core->pid;
    own->at_openshmem_time[0] = sim_order_stamp(true);
}

static void start(void)
{
    for (int pe = 0; pe < sim_self.pes; pe++)
        if (order_actor(actor_of(pe))->openshmem_pid != sim_core_of(pe)->pid)
            sim_race_refuse_mixed_job(pe);
    sim_race_start(&hooks, &(struct race_plan){.pool_at = sim_order_openshmem_pool_at(actor_of(0)),
                                               .pool_bytes = ORDER_OPENSHMEM_POOL_BYTES,
                                               .shadow_at = shadow_at});
}

static sim_u64 *stamp_at(int pe, uint64_t time)
{
    return &order_actor(actor_of(pe))->at_openshmem_time[time % ORDER_CLOCK_VERSIONS].bits;
}

/* Notes how far this core had got at each time that has ended, as other PEs may learn those. */
static void note_times(void)
{
    static uint64_t noted;
    while (hooks.calls && noted + 1 < sim_race_time_of(sim_self.pe))
        __atomic_store_n(stamp_at(sim_self.pe, ++noted), sim_order_stamp(true).bits,
                         __ATOMIC_RELEASE);
}

static void follow_times(void)
{
    for (int pe = 0; hooks.calls && pe < sim_self.pes; pe++)
        sim_order_acquire((union order_stamp){order_load(stamp_at(pe, sim_race_time_of(pe)))});
}

void sim_race_openshmem_begin(const struct sim_event *event)
{
    sim_interrupts_hold();
    if (hooks.calls)
        sim_race_begin(event);
    else if (event->kind == SIM_EVENT_INIT)
        clear_own_part();
    note_times();
    sim_interrupts_release();
}

void sim_race_openshmem_end(const struct sim_event *event)
{
    sim_interrupts_hold();
    if (hooks.calls)
        sim_race_end(event);
    else if (event->kind == SIM_EVENT_INIT)
        start();
    note_times();
    follow_times();
    sim_interrupts_release();
}

static bool is_in_workgroup(uintptr_t address)
{
    uint32_t slot;
    return sim_exact_slot_of(address, &slot) && sim_exact_pe_of(slot) >= 0 &&
           sim_exact_offset(address) < SIM_REGISTERS_AT;
}

bool sim_race_openshmem_judges(uintptr_t address, unsigned other_actor)
{
    return hooks.calls && is_in_workgroup(address) &&
           sim_exact_pe_of(order_slot_of(other_actor)) >= 0;
}

void sim_race_openshmem_access(const struct sim_program_access *access)
{
    if (!hooks.calls)
        return;
    const bool stores = access->use & SIM_USE_STORE, is_flag = access->use & SIM_USE_VOLATILE;
    if (is_flag && stores && !is_in_workgroup(access->address))
        sim_race_release_to_job();
    if (is_flag && stores)
        hooks.calls->release(access->address, access->bytes, access->site);
    else if (!(access->use & SIM_USE_CALL))
        hooks.calls->access(access->address, access->bytes, stores, access->site);
    else
        hooks.calls->call(access->address, access->bytes, stores, access->site, access->routine);
    note_times();
}

void sim_race_openshmem_saw(uintptr_t address, size_t bytes)
{
    if (hooks.calls && is_in_workgroup(address))
        hooks.calls->acquire(address, bytes, NULL);
    else
        sim_race_openshmem_acquire();
    follow_times();
}

void sim_race_openshmem_release(void)
{
    if (hooks.calls)
        sim_race_release_to_job();
}

void sim_race_openshmem_acquire(void)
{
    if (hooks.calls)
        sim_race_acquire_from_job();
}
