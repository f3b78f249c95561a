#include "sim/tools/race/shadow.h"

#include <endian.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/tools/race/report.h"
#include "sim/util/atomic.h"

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

enum {
    STORE_PLANES = ((1 << RACE_SIZES) - 1) << RACE_SIZES,
    ALL_PLANES = (1 << RACE_PLANES) - 1,
    MOST_LINES_AHEAD = 64,
    RUNS_AHEAD = 8, /* each run of a strided access is several cache misses in the shadow */
};

/* In sizes of the window: lines from 0, gates from 1, and planes of 1, 1, 2, 2, 4, 4, 8 and 8. */
static uint8_t *part_of(int pe, size_t windows)
{
    uint8_t *const shadow = sim_race_area.shadows[pe];
    return (shadow ? shadow : sim_race_map_shadow(pe)) + (windows << sim_self.window_bits);
}

static struct race_line *line_at(int pe, uint64_t offset)
{
    return (struct race_line *)(void *)part_of(pe, 0) + offset / RACE_LINE_BYTES;
}

static uint64_t *gates_at(int pe, uint64_t offset)
{
    return (uint64_t *)(void *)part_of(pe, 1) + offset / RACE_LINE_BYTES;
}

static uint64_t *stamps_at(int pe, unsigned plane, uint64_t offset)
{
    const unsigned size = plane % RACE_SIZES;
    const size_t windows = sizeof(uint64_t) >> size;
    return (uint64_t *)(void *)part_of(pe, (2 + plane / RACE_SIZES) * windows) + (offset >> size);
}

static bool is_in_window(uint64_t offset, size_t bytes)
{
    return size_fits(offset, bytes, (size_t)1 << sim_self.window_bits);
}

/* Starts to load what an access of that many bytes is likely to need. The offset may be wild. */
static void prefetch(int pe, uint64_t offset, size_t bytes)
{
    const unsigned size = (unsigned)__builtin_ctzll(bytes | sizeof(uint64_t));
    offset &= ((uint64_t)1 << sim_self.window_bits) - 1;
    __builtin_prefetch(line_at(pe, offset), 1);
    __builtin_prefetch(gates_at(pe, offset), 1);
    __builtin_prefetch(stamps_at(pe, size, offset));
    __builtin_prefetch(stamps_at(pe, size + RACE_SIZES, offset));
}

struct race_region sim_race_shadow_region(const struct sim_region *region)
{
    struct race_region hooked = {.begin = region->begin,
                                 .gates = (const uint8_t *)gates_at(sim_self.pe, region->offset)};
    for (unsigned plane = 0; plane < RACE_PLANES; plane++) {
        hooked.elements[plane % RACE_SIZES] = region->bytes >> plane % RACE_SIZES;
        hooked.stamps[plane] = stamps_at(sim_self.pe, plane, region->offset);
    }
    return hooked;
}

struct race_line *sim_race_shadow_lines(const struct sim_region *region)
{
    return line_at(sim_self.pe, region->offset);
}

/* The given planes of every gate that has one of the bytes of `mask` behind it. */
static uint64_t gate_bits(uint64_t mask, unsigned planes)
{
    const uint64_t nonzero =
        (((mask & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | mask) & EACH_BYTE(0x80);
    return htole64((nonzero >> 7) * planes);
}

static unsigned planes_in_conflict(race_kind kind)
{
    return kind & RACE_WRITES ? ALL_PLANES : STORE_PLANES;
}

static bool is_known(int owner, uint64_t stamp)
{
    if (race_epoch_bits(stamp) <= sim_race_clock[owner]) /* the main thread's epoch is its time */
        return true;
    const struct race_epoch epoch = sim_race_epoch_of(owner, stamp);
    return epoch.time <= sim_race_clock[epoch.thread];
}

/* One that this thread does not follow, or if the other came first, one of this thread's present.
 */
static bool races(int owner, uint64_t stamp, bool other_is_first)
{
    return other_is_first ? race_epoch_bits(stamp) == sim_race_self->local->epoch
                          : !is_known(owner, stamp);
}

/* Reports the owner's accesses that conflict with another. */
static void check_stamps(int owner, const struct race_line *line, struct race_bytes bytes,
                         struct race_party other, bool other_is_first)
{
    unsigned planes = line->planes & planes_in_conflict(other.kind);
    for (; planes; planes &= planes - 1) {
        const unsigned plane = (unsigned)__builtin_ctz(planes), size = plane % RACE_SIZES;
        const bool writes = plane >= RACE_SIZES;
        const uint64_t *const stamps = stamps_at(owner, plane, bytes.line);
        const uint64_t whole = __atomic_load_n(&line->stamps[writes], __ATOMIC_RELAXED);
        const bool whole_races = races(owner, whole, other_is_first);
        for (uint64_t left = bytes.mask; left;) {
            const unsigned element = (unsigned)__builtin_ctzll(left) >> size;
            const uint64_t mask = ((UINT64_C(1) << (1U << size)) - 1) << (element << size);
            uint64_t stamp = __atomic_load_n(&stamps[element], __ATOMIC_RELAXED);
            left &= ~mask;
            if (!races(owner, stamp, other_is_first)) {
                if (!whole_races)
                    continue;
                stamp = whole;
            }
            const struct race_party own = race_party_of_stamp(owner, stamp, writes);
            sim_race_report(owner, (struct race_bytes){bytes.line, bytes.mask & mask},
                            other_is_first ? other : own, other_is_first ? own : other);
        }
    }
}

/* In the largest aligned pieces. Returns the planes that it used. */
static unsigned stamp(uint64_t at, uint64_t end, const struct race_access *access)
{
    const uint64_t value = race_stamp(access->site);
    unsigned planes = 0;
    while (at < end) {
        unsigned size = (unsigned)__builtin_ctzll(at | sizeof(uint64_t));
        while ((end - at) >> size == 0)
            size--;
        const unsigned plane = size + (access->kind & RACE_WRITES ? RACE_SIZES : 0);
        const uint64_t count = size == RACE_SIZES - 1 ? (end - at) >> size : 1;
        uint64_t *const stamps = stamps_at(sim_self.pe, plane, at);
        for (uint64_t i = 0; i < count; i++)
            stamps[i] = value;
        planes |= 1U << plane;
        at += count << size;
    }
    return planes;
}

static void set_gates(uint64_t offset)
{
    const struct race_line *const line = line_at(sim_self.pe, offset);
    const struct race_hazards hazards = sim_race_hazards(line->records);
    *gates_at(sim_self.pe, offset) = EACH_BYTE(line->planes) &
                                     ~gate_bits(hazards.writes, ALL_PLANES) &
                                     ~gate_bits(hazards.any, STORE_PLANES);
}

/*
 * A loop over what a put has brought meets a shut gate in each line. Once it has gone the same
 * distance twice, the gates further on are set together, so that their cache misses overlap.
 */
static void set_gates_ahead(uint64_t offset)
{
    static uint64_t last, last_step;
    const uint64_t step = offset - last;
    const bool is_steady = step == last_step && size_min(step, -step) >= RACE_LINE_BYTES;
    last = offset;
    last_step = step;
    for (unsigned i = 0; is_steady && i < MOST_LINES_AHEAD; i++, last += step) {
        const uint64_t next = last + step, later = next + RUNS_AHEAD * step;
        if (!is_in_window(next, 1) || !line_at(sim_self.pe, next)->records)
            break;
        prefetch(sim_self.pe, later, sizeof(uint64_t));
        set_gates(next);
    }
}

static void own_access(uint64_t at, uint64_t end, const struct race_access *access)
{
    while (at < end) {
        const uint64_t begin = at;
        const struct race_bytes bytes = race_take_line(&at, end);
        const unsigned planes = stamp(begin, at, access);
        if (!(gate_bits(bytes.mask, planes) & ~*gates_at(sim_self.pe, bytes.line)))
            continue;
        struct race_line *const line = line_at(sim_self.pe, bytes.line);
        sim_race_check(line->records, bytes, access);
        line->planes |= (uint8_t)planes;
        set_gates(bytes.line);
        set_gates_ahead(begin);
    }
}

static void list_for_recheck(int pe, uint64_t offset)
{
    struct race_line *const line = line_at(pe, offset);
    if (line->recheck)
        return;
    line->recheck = true;
    line->next_recheck = race_pe(pe)->recheck;
    race_pe(pe)->recheck = offset + 1;
}

void sim_race_shadow_note_polled(int owner, struct race_bytes bytes)
{
    line_at(owner, bytes.line)->polled |= (uint8_t)(1U << __builtin_ctzll(bytes.mask) / 8);
    list_for_recheck(owner, bytes.line);
    sim_store(&race_pe(owner)->has_polled_lines, 1);
}

/*
 * The owner takes no lock at an open gate, so its stamp may still be in its store buffer when the
 * gate is shut. Such lines are listed, and the owner checks them again in sim_race_shadow_recheck.
 * One that waits has taken its lock since its last stamp, and will again before its next.
 */
static void shut_gates(struct race_bytes bytes, const struct race_access *access)
{
    uint64_t *const gates = gates_at(access->pe, bytes.line);
    const uint64_t shut = *gates & gate_bits(bytes.mask, planes_in_conflict(access->kind));
    if (!shut)
        return;
    __atomic_store_n(gates, *gates & ~shut, __ATOMIC_RELAXED);
    if (access->pe != sim_self.pe && !race_pe(access->pe)->is_waiting)
        list_for_recheck(access->pe, bytes.line);
}

static void recorded_access(uint64_t at, uint64_t end, const struct race_access *access)
{
    while (at < end) {
        struct race_bytes bytes = race_take_line(&at, end);
        struct race_line *const line = line_at(access->pe, bytes.line);
        sim_race_record(&line->records, bytes, access);
        if (!line->planes)
            continue;
        shut_gates(bytes, access);
        check_stamps(access->pe, line, bytes, sim_race_party(access), false);
    }
}

__attribute__((flatten)) void sim_race_shadow_access(struct race_span span,
                                                     const struct race_access *access)
{
    race_hold(access->pe);
    for (uintptr_t at = span.address; span.runs > 0; span.runs--, at += span.step) {
        if (!is_in_window(at, span.bytes))
            continue;
        if (span.runs > RUNS_AHEAD)
            prefetch(access->pe, at + RUNS_AHEAD * span.step, span.bytes);
        if (access->operation)
            recorded_access(at, at + span.bytes, access);
        else
            own_access(at, at + span.bytes, access);
    }
}

void sim_race_shadow_observe(int pe, uint64_t offset, size_t bytes, enum race_channel channel)
{
    if (!is_in_window(offset, bytes))
        return;
    race_hold(pe);
    for (const uint64_t end = offset + bytes; offset < end;) {
        const struct race_bytes seen = race_take_line(&offset, end);
        sim_race_observe(&line_at(pe, seen.line)->records, seen.mask, channel);
    }
}

void sim_race_shadow_retire(uint64_t offset, size_t bytes, race_site site)
{
    const struct race_access access = {RACE_WRITES, site, 0, sim_self.pe};
    const size_t page = (size_t)getpagesize(),
                 per_page = page / sizeof(struct race_line) * RACE_LINE_BYTES;
    race_hold(sim_self.pe);
    for (const uint64_t end = offset + bytes; offset < end;) {
        const uint64_t first = size_round_down(offset, per_page),
                       last = size_min(first + per_page, end);
        unsigned char present = 1;
        mincore(line_at(sim_self.pe, first), page, &present);
        while (present & 1 && offset < last) {
            const struct race_bytes freed = race_take_line(&offset, last);
            sim_race_check(line_at(sim_self.pe, freed.line)->records, freed, &access);
        }
        offset = last;
    }
}

/* Which thread polled is not known, so all have seen the flags. */
static void observe_polled(struct race_line *line)
{
    struct race_thread *const self = sim_race_self;
    for (struct race_thread *thread = &sim_race_main; thread; thread = thread->next) {
        race_act_as(thread);
        for (unsigned words = thread->is_live ? line->polled : 0; words; words &= words - 1)
            sim_race_observe(&line->records, UINT64_C(0xff) << 8 * __builtin_ctz(words),
                             RACE_BY_FLAG);
    }
    race_act_as(self);
    line->polled = 0;
}

void sim_race_shadow_set_waiting(bool is_waiting)
{
    race_hold(sim_self.pe);
    race_pe(sim_self.pe)->is_waiting = is_waiting && !race_is_threaded();
}

void sim_race_shadow_recheck(void)
{
    const int me = sim_self.pe;
    struct race_pe *const own = race_pe(me);
    race_hold(me);
    while (own->recheck) {
        const uint64_t offset = own->recheck - 1;
        struct race_line *const line = line_at(me, offset);
        own->recheck = line->next_recheck;
        if (own->recheck)
            prefetch(me, own->recheck - 1, sizeof(uint64_t));
        for (race_ref link = line->records; link; link = race_record(link)->next) {
            const struct race_record *const record = sim_race_find_open(link);
            if (record)
                check_stamps(me, line, (struct race_bytes){offset, race_record(link)->mask},
                             race_party_of(record->kind, record->operation), true);
        }
        if (line->polled)
            observe_polled(line);
        line->recheck = false;
    }
    sim_store(&own->has_polled_lines, 0);
}
