#include "sim/tools/race/memory.h"

#include "sim/memory/address.h"
#include "sim/tools/race/buffers.h"
#include "sim/tools/race/context.h"
#include "sim/tools/race/shadow.h"

struct place {
    int pe; /* -1 for private memory */
    uint64_t offset;
};

static struct place place_of(uintptr_t address)
{
    const uint64_t offset = sim_offset_of((const void *)address);
    if (offset < SIM_OFFSET_CONTROL)
        return (struct place){sim_self.pe, offset};
    const struct race_range windows = sim_race_link->watched[RACE_WATCH_WINDOWS];
    const uintptr_t within = address - windows.begin;
    if (within >= windows.bytes)
        return (struct place){-1, address};
    const struct sim_workgroup *const group = &sim_self.assignment->workgroup;
    const uint32_t slot = group->first_slot + (uint32_t)(within >> sim_self.window_bits);
    const uint32_t pe = sim_pe_of_slot(sim_self.segment.header, group, slot);
    const uint64_t within_window = within & (((uint64_t)1 << sim_self.window_bits) - 1);
    if (pe >= group->pes || (uintptr_t)sim_window_of((int)pe) != address - within_window)
        return (struct place){-1, address};
    return (struct place){(int)pe, within_window};
}

bool sim_race_is_private(uintptr_t address)
{
    return place_of(address).pe < 0;
}

struct race_span sim_race_strided(const void *address, size_t size, size_t count, size_t runs,
                                  ptrdiff_t stride)
{
    const size_t bytes = size_multiply(count, size), step = (size_t)stride * size;
    if (step == bytes || bytes == 0)
        return race_span(address, size_multiply(bytes, runs));
    return (struct race_span){(uintptr_t)address, bytes, runs, step};
}

/* A store through shmem_ptr may be a flag, and so may the processor's atomic. */
static void touch_as_operation(struct place place, size_t bytes, race_kind kind, race_site site)
{
    const bool writes = kind & RACE_WRITES;
    if (writes) {
        sim_race_shadow_recheck();
        sim_race_order_store(place.pe);
    }
    const race_ref operation =
        sim_race_issue(SIM_CTX_DEFAULT, place.pe, site, RACE_AT_ONCE, writes);
    sim_race_shadow_access((struct race_span){place.offset, bytes, 1, 0},
                           &(struct race_access){kind, site, operation, place.pe});
    sim_race_drop(operation);
    if (writes)
        sim_race_tick();
}

/* The hooks do not look at other threads' stamps, so what a call does among threads is recorded. */
static bool needs_only_stamps(race_kind kind, race_site site)
{
    return !(kind & RACE_ATOMIC) && !(race_is_threaded() && sim_race_site_is_librarys(site));
}

/* Whether the runs are as far apart in the window as at their addresses. */
static bool lie_together(struct race_span span, struct place first)
{
    if (span.runs == 1)
        return true;
    const size_t distance = (span.runs - 1) * span.step;
    const struct place last = place_of(span.address + distance);
    return last.pe == first.pe && (size_t)(last.offset - first.offset) == distance;
}

void sim_race_touch(struct race_span span, race_kind kind, race_site site)
{
    for (size_t runs; span.bytes > 0 && span.runs > 0;
         span.runs -= runs, span.address += runs * span.step) {
        const struct place place = place_of(span.address);
        const struct race_access access = {kind, site, 0, place.pe};
        runs = 1;
        if (place.pe < 0) {
            sim_race_buffers_access(span.address, span.bytes, &access);
        } else if (place.pe == sim_self.pe && needs_only_stamps(kind, site)) {
            runs = lie_together(span, place) ? span.runs : 1;
            sim_race_shadow_access((struct race_span){place.offset, span.bytes, runs, span.step},
                                   &access);
        } else {
            touch_as_operation(place, span.bytes, kind, site);
        }
    }
}

void sim_race_touch_later(struct race_span span, race_kind kind, race_ref buffer_use)
{
    const race_site site = race_operation(buffer_use)->site;
    for (; span.bytes > 0 && span.runs > 0; span.runs--, span.address += span.step) {
        const struct place place = place_of(span.address);
        const struct race_access access = {kind | RACE_BUFFER | RACE_PIECES, site, buffer_use,
                                           place.pe};
        if (place.pe < 0)
            sim_race_buffers_access(span.address, span.bytes, &access);
        else if (place.pe == sim_self.pe)
            sim_race_shadow_access((struct race_span){place.offset, span.bytes, 1, 0}, &access);
        else
            touch_as_operation(place, span.bytes, kind, site);
    }
}

void sim_race_reach(struct race_span span, race_kind kind, race_ref operation)
{
    const struct race_operation *const own = race_operation(operation);
    const struct race_access access = {kind, own->site, operation, own->target};
    const uint64_t offset = sim_offset_of((const void *)span.address);
    span.address = (uintptr_t)offset;
    if (span.bytes > 0 && offset < SIM_OFFSET_CONTROL)
        sim_race_shadow_access(span, &access);
}

void sim_race_see(const void *address, size_t bytes)
{
    const struct place place = place_of((uintptr_t)address);
    if (place.pe >= 0)
        sim_race_shadow_observe(place.pe, place.offset, bytes, RACE_BY_FLAG);
}
