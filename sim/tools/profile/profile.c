/*
 * --profile in a core. What the user asks for is counted from its event, and so once, whenever and
 * in however many pieces it is delivered. What the library adds is counted from its accesses.
 */
#include <errno.h>

#include "sim/memory/blocks.h"
#include "sim/pe/call.h"
#include "sim/pe/count.h"
#include "sim/pe/hooks.h"
#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/util/atomic.h"

static SIM_THREAD_LOCAL struct sim_count count;
static size_t live_bytes, leaving_bytes; /* of the heap, which one thread changes at a time */

static void raise_peak(sim_u64 *peak, size_t bytes)
{
    if (bytes > *peak)
        *peak = bytes;
}

static bool start(void)
{
    if (!(sim_self.assignment->options & SIM_OPTION_PROFILE))
        return false;
    sim_counters = sim_counters_map(&sim_self.segment, sim_self.slot);
    if (!sim_counters)
        sim_fail(SIM_EXIT_FAILURE, "cannot map the profile's counters: %s", strerror(errno));
    sim_counters->attached = true;
    sim_replace(&sim_counters->site_count, 0, SIM_SITE_UNKNOWN + 1);
    size_t globals_bytes = sim_fixed_memory.globals_bytes;
    for (size_t i = 0; sim_fixed_memory.reserved_bytes == 0 && i < SIM_REGIONS; i++)
        globals_bytes += sim_self.globals[i].bytes;
    raise_peak(&sim_counters->globals_bytes, globals_bytes);
    sim_counters->reserved_bytes = sim_fixed_memory.reserved_bytes;
    return true;
}

static void count_between(int from, int to, enum sim_traffic traffic, enum sim_way way,
                          struct sim_volume volume)
{
    if (from >= 0 && from < sim_self.pes && to >= 0 && to < sim_self.pes)
        sim_count_transfer(
            &count, (struct sim_path){sim_slot_of(from), sim_slot_of(to), traffic, way}, volume);
}

static bool is_one_sided(const struct sim_event *event)
{
    return event->kind == SIM_EVENT_PUT || event->kind == SIM_EVENT_GET ||
           event->kind == SIM_EVENT_ATOMIC;
}

static void count_one_sided(const struct sim_event *event)
{
    if (event->pe < 0 || event->pe >= event->set.size)
        return;
    const int me = sim_self.pe, peer = sim_set_member(&event->set, event->pe);
    const struct sim_volume run =
        sim_volume_of_copy((uint64_t)event->count * sim_element_size(event->flags));
    const struct sim_volume all = {1, run.words * event->blocks, run.bytes * event->blocks};
    if (event->kind == SIM_EVENT_PUT)
        count_between(me, peer, SIM_TRAFFIC_PAYLOAD, SIM_WAY_STORE, all);
    else if (event->kind == SIM_EVENT_GET)
        count_between(peer, me, SIM_TRAFFIC_PAYLOAD, SIM_WAY_LOAD, all);
    else
        count_between(me, peer, SIM_TRAFFIC_ATOMIC, SIM_WAY_ATOMIC, run);
    if (event->signal)
        count_between(me, peer, SIM_TRAFFIC_ATOMIC, SIM_WAY_ATOMIC,
                      sim_volume_of_copy(sizeof *event->signal));
}

static size_t bytes_of_block(const void *address)
{
    struct sim_block block;
    return address && sim_blocks_find(address, &block) && block.address == (uintptr_t)address &&
                   !block.freed_at
               ? block.bytes
               : 0;
}

static void begin(const struct sim_event *event)
{
    if (event->kind == SIM_EVENT_QUERY || event->kind == SIM_EVENT_TEAM_QUERY ||
        event->kind == SIM_EVENT_CTX_QUERY)
        return;
    const bool polls = event->kind == SIM_EVENT_WAIT && (event->flags & SIM_NONBLOCKING);
    count = sim_count_begin(!polls);
    if (is_one_sided(event))
        count_one_sided(event);
    else if (event->kind == SIM_EVENT_FREE || event->kind == SIM_EVENT_REALLOCATE)
        leaving_bytes = bytes_of_block(event->dest);
}

static void watch_heap(const struct sim_event *event)
{
    const size_t arriving_bytes = bytes_of_block((const void *)event->result);
    if (event->kind == SIM_EVENT_FREE || arriving_bytes > 0)
        live_bytes = live_bytes - size_min(live_bytes, leaving_bytes) + arriving_bytes;
    leaving_bytes = 0;
    raise_peak(&sim_counters->heap_bytes, live_bytes);
}

static void end(const struct sim_event *event)
{
    sim_count_end(&count);
    if (event->kind >= SIM_EVENT_ALLOCATE && event->kind <= SIM_EVENT_FREE)
        watch_heap(event);
    else if (event->kind == SIM_EVENT_FINALIZE && event->open_inits == 0)
        live_bytes = 0;
    /* The chip's heap needs its high-water mark, with sbrk and the holes between blocks. */
    if (sim_self.segment.header->map == SIM_MAP_EXACT)
        raise_peak(&sim_counters->heap_bytes, sim_self.heap.bytes);
}

static bool see_access(const struct sim_access *access)
{
    if (access->ctx != SIM_CTX_LIBRARY || !sim_call.event || is_one_sided(sim_call.event) ||
        sim_call.delivering)
        return false;
    const int me = sim_self.pe, from = access->kind == SIM_ACCESS_COPY ? access->from_pe : me;
    const struct sim_volume volume = sim_volume_of_copy(access->bytes);
    if (access->kind == SIM_ACCESS_GET || access->kind == SIM_ACCESS_TESTSET)
        count_between(access->pe, me, SIM_TRAFFIC_LIBRARY, SIM_WAY_LOAD, volume);
    else
        count_between(from, access->pe, SIM_TRAFFIC_LIBRARY,
                      from == me ? SIM_WAY_STORE : SIM_WAY_LOAD, volume);
    return false;
}

const struct sim_tool sim_profile_tool = {.start = start,
                                          .begin = begin,
                                          .end = end,
                                          .needs_every_event = true,
                                          .needs_tree_collectives = true,
                                          .access = see_access};
