/*
 * Loops mostly go through memory in order. So each site has a word with the end of its run: the
 * address that would follow its last access, which x86_64.s tests and advances in line. A run's
 * accesses are stamped together when it ends, and always before the detector is entered.
 *
 * With no run, the word is 0, or the complement of that address: a site opens a run only once it
 * has gone in order. Threads would share the words, so a PE that has them opens none.
 */
#include "sim/tools/race/hooks/touch.h"
#include "sim/util/size.h"

/* For offsets in a region, some of whose gates are shut. */
static __attribute__((noinline)) void stamp_with_care(const struct race_region *region, size_t at,
                                                      size_t end, const struct race_run *run)
{
    const unsigned size = run->size, plane = size + (run->writes ? RACE_SIZES : 0);
    for (; at < end; at += (size_t)1 << size) {
        if (region->gates[at >> RACE_GATE_BITS] & 1U << plane)
            region->stamps[plane][at >> size] = run->stamp;
        else
            epimesh_race_2.calls->access_at(region->begin + at, (size_t)1 << size, run->writes,
                                            run->stamp);
    }
}

RACE_INLINE bool line_is_open(const uint8_t *gates, size_t line, uint64_t plane_bits)
{
    uint64_t eight;
    __builtin_memcpy(&eight, &gates[line * sizeof eight], sizeof eight);
    return (eight & plane_bits) == plane_bits;
}

/* A whole line whose gates are open takes one stamp, which keeps most of the shadow untouched. */
RACE_INLINE void stamp_lines(const struct race_region *region, struct race_line *lines, size_t at,
                             size_t end, const struct race_run *run)
{
    const bool writes = run->writes;
    const unsigned size = run->size, plane = size + (writes ? RACE_SIZES : 0);
    const uint64_t plane_bits = UINT64_C(0x0101010101010101) << plane, stamp = run->stamp;
    const uint8_t *const gates = region->gates;
    while (at < end) {
        size_t line = at / RACE_LINE_BYTES;
        if (at % RACE_LINE_BYTES == 0) {
            for (; line < end / RACE_LINE_BYTES && line_is_open(gates, line, plane_bits); line++)
                lines[line].stamps[writes] = stamp;
            at = line * RACE_LINE_BYTES;
        }
        const size_t next = size_min((line + 1) * RACE_LINE_BYTES, end);
        if (at < next && !line_is_open(gates, line, plane_bits))
            stamp_with_care(region, at, next, run);
        else
            for (size_t element = at >> size; element < next >> size; element++)
                region->stamps[plane][element] = stamp;
        at = next;
    }
}

/* The detector is left to deal with whatever has run out of its region. */
static void stamp_run(const struct race_run *run, size_t bytes)
{
    for (size_t i = 0; i < 2; i++) {
        const struct race_region *const region = &epimesh_race_2.regions[i];
        const size_t first = element_at(region, run->begin, run->size), count = bytes >> run->size;
        if (size_fits(first, count, region->elements[run->size])) {
            stamp_lines(region, epimesh_race_2.lines[i], first << run->size,
                        (first + count) << run->size, run);
            return;
        }
    }
    if (race_is_watched(&epimesh_race_2, run->begin, bytes))
        epimesh_race_2.calls->access_at(run->begin, bytes, run->writes, run->stamp);
}

RACE_INLINE void end_run(struct race_local *local, unsigned slot)
{
    const uint64_t bit = UINT64_C(1) << slot;
    if (!(local->open_runs & bit))
        return;
    const struct race_run run = local->runs[slot];
    const size_t bytes = *run.end - run.begin;
    local->open_runs &= ~bit;
    *run.end = 0;
    if (bytes - 1 < SIZE_MAX / 2) /* a signal handler may have cleared the word */
        stamp_run(&run, bytes);
}

/* Also before dlclose takes the words away. */
__attribute__((destructor)) static void end_runs(void)
{
    struct race_local *const local = &epimesh_race_local;
    while (local->open_runs)
        end_run(local, (unsigned)__builtin_ctzll(local->open_runs));
}

/* Other PEs' memory has flags, and lent buffers are checked at once. */
RACE_INLINE bool may_be_deferred(uintptr_t address, unsigned size)
{
    const struct race_region *const heap = &epimesh_race_2.regions[0], *const globals = heap + 1;
    return element_at(heap, address, size) < heap->elements[size] ||
           element_at(globals, address, size) < globals->elements[size] ||
           !race_is_watched(&epimesh_race_2, address, (size_t)1 << size);
}

RACE_INLINE void touch_outside_run(const void *pointer, uintptr_t *end, unsigned size, bool writes)
{
    struct race_local *const local = &epimesh_race_local;
    if (local->recent || !local->runs) {
        touch(pointer, size, writes);
        return;
    }
    const uintptr_t address = (uintptr_t)pointer, next = address + ((uintptr_t)1 << size);
    const unsigned slot = (uintptr_t)end / sizeof *end % RACE_RUNS;
    const bool had_run = (intptr_t)*end > 0,
               goes_in_order = had_run ? *end != local->runs[slot].begin : *end == ~address;
    if (had_run || goes_in_order)
        end_run(local, slot);
    touch(pointer, size, writes);
    *end = ~next;
    if (!goes_in_order || !may_be_deferred(address, size))
        return;
    const uint64_t stamp = new_stamp();
    if (!stamp) {
        epimesh_race_2.calls->cache_site(RACE_CALLER);
        return;
    }
    local->runs[slot] = (struct race_run){next, end, stamp, (uint8_t)size, writes};
    local->end_runs = end_runs;
    *end = next;
    local->open_runs |= UINT64_C(1) << slot;
}

#define HOOK(name, size, writes)                                                                   \
    RACE_HOOK(void, epimesh_race_##name, const void *pointer, uintptr_t *end)                      \
    {                                                                                              \
        touch_outside_run(pointer, end, size, writes);                                             \
    }

HOOK(read1, 0, false)
HOOK(read2, 1, false)
HOOK(read4, 2, false)
HOOK(read8, 3, false)
HOOK(write1, 0, true)
HOOK(write2, 1, true)
HOOK(write4, 2, true)
HOOK(write8, 3, true)

/* A program that gives up on stale data must still have its race reported. */
RACE_WRAP(void, abort, void)
{
    end_runs();
    __real_abort();
}

RACE_WRAP(void, __assert_fail, const char *text, const char *file, unsigned line,
          const char *function)
{
    end_runs();
    __real___assert_fail(text, file, line, function);
}
