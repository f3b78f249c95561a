/*
 * Loops mostly go through memory in order. So each site has a run: the address that would follow
 * its last access, which x86_64.s tests and advances in line. A run's first access is treated as
 * any other. The rest are stamped together when it ends, and always before the detector is entered.
 */
#include "sim/tools/race/hooks/touch.h"
#include "sim/util/size.h"

static void stamp_elements(const struct race_region *region, size_t element, size_t count,
                           const struct race_run *run)
{
    const unsigned plane = run->size + (run->writes ? RACE_SIZES : 0),
                   per_gate = RACE_GATE_BITS - run->size;
    const uint64_t stamp = run->stamp, all_open = UINT64_C(0x0101010101010101) << plane;
    uint64_t *const stamps = region->stamps[plane];
    for (const size_t end = element + count; element < end;) {
        size_t gate = element >> per_gate;
        for (uint64_t eight; (gate + sizeof eight) << per_gate <= end; gate += sizeof eight) {
            __builtin_memcpy(&eight, &region->gates[gate], sizeof eight);
            if (~eight & all_open)
                break;
        }
        while (gate << per_gate < end && region->gates[gate] & 1U << plane)
            gate++;
        const size_t open_end = size_min(gate << per_gate, end);
        for (; element + 4 <= open_end; element += 4)
            stamps[element] = stamps[element + 1] = stamps[element + 2] = stamps[element + 3] =
                stamp;
        for (; element < open_end; element++)
            stamps[element] = stamp;
        if (element < end)
            epimesh_race_2.calls->access_at(region->begin + (element++ << run->size),
                                            (size_t)1 << run->size, run->writes, stamp);
    }
}

/* The detector is left to deal with whatever has run out of its region. */
static void stamp_run(const struct race_run *run, size_t bytes)
{
    for (size_t i = 0; i < 2; i++) {
        const struct race_region *const region = &epimesh_race_2.regions[i];
        const size_t first = element_at(region, run->begin, run->size), count = bytes >> run->size;
        if (size_fits(first, count, region->elements[run->size])) {
            stamp_elements(region, first, count, run);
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
    const struct race_run *const open = &local->runs[slot];
    const size_t bytes = (size_t)(local->run_ends[slot] - open->key);
    local->open_runs &= ~bit;
    local->run_ends[slot] = 0;
    if (bytes - 1 < SIZE_MAX / 2) { /* a signal handler may find a run that is yet to be advanced */
        const struct race_run run = *open;
        stamp_run(&run, bytes);
    }
}

static void end_runs(void)
{
    struct race_local *const local = &epimesh_race_local;
    while (local->open_runs)
        end_run(local, (unsigned)__builtin_ctzll(local->open_runs));
}

/* Other PEs' memory has flags, and other threads must see the private accesses at once. */
RACE_INLINE bool may_be_deferred(uintptr_t address, unsigned size)
{
    const struct race_region *const heap = &epimesh_race_2.regions[0], *const globals = heap + 1;
    return element_at(heap, address, size) < heap->elements[size] ||
           element_at(globals, address, size) < globals->elements[size] ||
           !race_matters((const void *)address, (size_t)1 << size);
}

/* `key` is the address plus the site's mark. The caller adds the access's bytes to the run's end.
 */
RACE_INLINE void begin_run(const void *pointer, unsigned slot, uint64_t key, unsigned size,
                           bool writes)
{
    struct race_local *const local = &epimesh_race_local;
    end_run(local, slot);
    local->run_ends[slot] = 0;
    touch(pointer, size, writes);
    if (!local->runs || !may_be_deferred((uintptr_t)pointer, size))
        return;
    const uint64_t stamp = new_stamp(), bytes = UINT64_C(1) << size;
    if (!stamp) {
        epimesh_race_2.calls->cache_site(RACE_CALLER);
        return;
    }
    local->runs[slot] =
        (struct race_run){(uintptr_t)pointer + bytes, key + bytes, stamp, (uint8_t)size, writes};
    local->end_runs = end_runs;
    local->run_ends[slot] = key;
    local->open_runs |= UINT64_C(1) << slot;
}

#define HOOK(name, size, writes)                                                                   \
    RACE_HOOK(void, epimesh_race_##name, const void *pointer, unsigned slot, uint64_t key)         \
    {                                                                                              \
        begin_run(pointer, slot, key, size, writes);                                               \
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
