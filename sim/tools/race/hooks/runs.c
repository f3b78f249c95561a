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

enum {
    LONG_RUN_BYTES = 2 * RACE_LINE_BYTES /* wherever it begins, it covers a whole line */
};

/* Whether the loops of loops.awk may. The detector sets it, unless a debugger is on. */
__attribute__((visibility("default"))) bool epimesh_skips_hooks;

RACE_INLINE unsigned plane_of(const struct race_run *run)
{
    return run->size + (run->writes ? RACE_SIZES : 0);
}

/* For a line's length or more. */
RACE_INLINE bool are_open(const uint8_t *gates, size_t at, size_t end, unsigned plane)
{
    const uint64_t plane_bits = UINT64_C(0x0101010101010101) << plane;
    const size_t last = ((end - 1) >> RACE_GATE_BITS) + 1 - sizeof(uint64_t);
    uint64_t all, eight;
    __builtin_memcpy(&all, &gates[last], sizeof all);
    for (size_t gate = at >> RACE_GATE_BITS; gate < last; gate += sizeof eight) {
        __builtin_memcpy(&eight, &gates[gate], sizeof eight);
        all &= eight;
    }
    return (all & plane_bits) == plane_bits;
}

/* A whole line whose gates are open takes one stamp, which keeps most of the shadow untouched. */
static void stamp_with_care(size_t in, size_t at, size_t end, struct race_run run)
{
    const struct race_region *const region = &epimesh_race_2.regions[in];
    const unsigned plane = plane_of(&run);
    for (size_t bytes; at < end; at += bytes) {
        bytes = (size_t)1 << run.size;
        if (at % RACE_LINE_BYTES == 0 && end - at >= RACE_LINE_BYTES &&
            are_open(region->gates, at, at + RACE_LINE_BYTES, plane)) {
            epimesh_race_2.lines[in][at / RACE_LINE_BYTES].stamps[run.writes] = run.stamp;
            bytes = RACE_LINE_BYTES;
        } else if (region->gates[at >> RACE_GATE_BITS] & 1U << plane) {
            region->stamps[plane][at >> run.size] = run.stamp;
        } else {
            epimesh_race_2.calls->access_at(region->begin + at, bytes, run.writes, run.stamp);
        }
    }
}

/*
 * The same for a long run whose gates are all open. No branch depends on where in a line it
 * begins, which changes from row to row of an array. For that, a few bytes are stamped twice.
 */
RACE_INLINE void stamp_long(size_t in, size_t at, size_t end, const struct race_run *run)
{
    struct race_line *const lines = epimesh_race_2.lines[in];
    uint64_t *const stamps = epimesh_race_2.regions[in].stamps[plane_of(run)];
    const size_t per_line = RACE_LINE_BYTES >> run->size;
    for (size_t i = 0; i < per_line; i++)
        stamps[(at >> run->size) + i] = run->stamp;
    for (size_t i = 0; i < per_line; i++)
        stamps[(end >> run->size) - per_line + i] = run->stamp;
    for (size_t i = 1; i < (end - at) / RACE_LINE_BYTES; i++)
        lines[at / RACE_LINE_BYTES + i].stamps[run->writes] = run->stamp;
    lines[end / RACE_LINE_BYTES - 1].stamps[run->writes] = run->stamp;
}

/* The detector is left to deal with whatever has run out of its region. */
RACE_INLINE void stamp_run(const struct race_run *run, size_t bytes)
{
    for (size_t in = 0; in < 2; in++) {
        const struct race_region *const region = &epimesh_race_2.regions[in];
        const size_t first = element_at(region, run->begin, run->size), count = bytes >> run->size;
        if (!size_fits(first, count, region->elements[run->size]))
            continue;
        const size_t at = first << run->size, end = (first + count) << run->size;
        if (bytes >= LONG_RUN_BYTES && are_open(region->gates, at, end, plane_of(run)))
            stamp_long(in, at, end, run);
        else
            stamp_with_care(in, at, end, *run);
        return;
    }
    if (race_is_watched(&epimesh_race_2, run->begin, bytes))
        epimesh_race_2.calls->access_at(run->begin, bytes, run->writes, run->stamp);
}

/* The slot has a run, of this kind. */
RACE_INLINE void end_run_of(struct race_local *local, unsigned slot, unsigned size, bool writes)
{
    const struct race_run *const open = &local->runs[slot];
    const struct race_run run = {open->begin, open->end, open->stamp, (uint8_t)size, writes};
    const size_t bytes = *run.end - run.begin;
    local->open_runs &= ~(UINT64_C(1) << slot);
    *run.end = 0;
    if (bytes - 1 < SIZE_MAX / 2) /* a signal handler may have cleared the word */
        stamp_run(&run, bytes);
}

static void end_run(struct race_local *local, unsigned slot)
{
    if (local->open_runs & UINT64_C(1) << slot)
        end_run_of(local, slot, local->runs[slot].size, local->runs[slot].writes);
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
    const struct race_run *const last = &local->runs[slot];
    const bool had_run = local->open_runs & UINT64_C(1) << slot && last->end == end,
               goes_in_order = had_run ? *end != last->begin : *end == ~address,
               was_long = had_run && *end - last->begin >= LONG_RUN_BYTES;
    if (had_run)
        end_run_of(local, slot, size, writes);
    else if (goes_in_order)
        end_run(local, slot);
    const bool opens = goes_in_order && may_be_deferred(address, size);
    /* After a long run, the next includes this access: to touch it would wait for the shadow. */
    const bool includes = opens && was_long && new_stamp();
    if (!includes)
        touch(pointer, size, writes);
    *end = ~next;
    if (!opens)
        return;
    const uint64_t stamp = new_stamp();
    if (!stamp) {
        epimesh_race_2.calls->cache_site(RACE_CALLER);
        return;
    }
    local->runs[slot] =
        (struct race_run){includes ? address : next, end, stamp, (uint8_t)size, writes};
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
