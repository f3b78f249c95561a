#include "sim/tools/race/buffers.h"

#include <pthread.h>
#include <stdlib.h>

#include "sim/pe/self.h"
#include "sim/tools/race/report.h"
#include "sim/util/atomic.h"

enum {
    LEAST_BITS = 6,
    LINGERING_ACCESSES = 1 << 12,
    NOTED_WORDS = 8, /* of one access */
};

/* A hash table with open addressing, at most half full. */
static struct entry {
    uint64_t line;
    race_ref records; /* none if the entry is free */
    uint32_t frees;   /* when it was lent */
} * entries;
static unsigned bits;
static size_t used;
static size_t lingering; /* accesses left until returned buffers are forgotten */

static size_t capacity(void)
{
    return entries ? (size_t)1 << bits : 0;
}

static struct entry *entry_for(uint64_t line)
{
    size_t index = (size_t)(line / RACE_LINE_BYTES * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits));
    while (entries[index].records && entries[index].line != line)
        index = (index + 1) & (capacity() - 1);
    return &entries[index];
}

static void grow(void)
{
    struct entry *const old = entries;
    const size_t old_capacity = capacity();
    bits = old ? bits + 1 : LEAST_BITS;
    entries = sim_race_private((size_t)1 << bits, sizeof *entries);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].records)
            *entry_for(old[i].line) = old[i];
    free(old);
}

bool sim_race_is_on_main_stack(uintptr_t address)
{
    static struct race_range stack;
    pthread_attr_t attributes;
    if (!stack.bytes && pthread_getattr_np(sim_race_main.handle, &attributes) == 0) {
        void *lowest;
        pthread_attr_getstack(&attributes, &lowest, &stack.bytes);
        pthread_attr_destroy(&attributes);
        stack.begin = (uintptr_t)lowest;
    }
    return address - stack.begin < stack.bytes;
}

/* An allocator passes memory between threads with no order that the detector could see. */
static bool may_be_reused(uintptr_t address, uint32_t frees)
{
    return frees != sim_load(&sim_race_link->frees) && !sim_race_is_on_main_stack(address);
}

/* Such memory has no race with an operation that another thread has completed. */
static void forgive_if_reused(const struct entry *entry)
{
    if (!race_is_threaded() || !entry->records || !may_be_reused(entry->line, entry->frees))
        return;
    race_hold(sim_self.pe);
    for (race_ref link = entry->records; link; link = race_record(link)->next)
        for (const struct race_record *open;
             (open = sim_race_find_open(link)) && sim_race_has_witness(open->operation);)
            sim_race_witness(open->operation);
}

static void check_recent(const struct race_recent *entry, bool writes, struct race_range buffer,
                         const struct race_access *access)
{
    const uintptr_t address = __atomic_load_n(&entry->address, __ATOMIC_ACQUIRE);
    const struct race_recent old = *entry;
    __atomic_thread_fence(__ATOMIC_ACQUIRE); /* pairs with the fence in race_note_recent */
    if (!address || address != __atomic_load_n(&entry->address, __ATOMIC_RELAXED) ||
        !race_range_meets(buffer, address, old.bytes))
        return;
    const struct race_epoch epoch = sim_race_epoch_of(sim_self.pe, old.stamp);
    uint64_t at = size_max(address, buffer.begin);
    if (epoch.time > sim_race_clock[epoch.thread] && !may_be_reused(address, old.frees))
        sim_race_report(-1, race_take_line(&at, address + old.bytes),
                        race_party_of_stamp(sim_self.pe, old.stamp, writes),
                        sim_race_party(access));
}

/* Private memory has no shadow, but each thread keeps its latest accesses to it. */
static void check_other_threads(struct race_range buffer, const struct race_access *access)
{
    const size_t words = size_min(buffer.bytes / sizeof(uint64_t) + 2, RACE_RECENT_WORDS);
    for (struct race_thread *thread = &sim_race_main; thread; thread = thread->next) {
        for (size_t word = 0; thread != sim_race_self && word < words; word++) {
            const uintptr_t address = buffer.begin + word * sizeof(uint64_t);
            check_recent(race_recent_at(thread->recent, address, true), true, buffer, access);
            if (access->kind & RACE_WRITES)
                check_recent(race_recent_at(thread->recent, address, false), false, buffer, access);
        }
    }
}

static void note_recent(uintptr_t address, size_t bytes, const struct race_access *access)
{
    for (size_t at = 0; at < size_min(bytes, NOTED_WORDS * sizeof(uint64_t));
         at += sizeof(uint64_t))
        race_note_recent(
            race_recent_at(sim_race_self->recent, address + at, access->kind & RACE_WRITES),
            (struct race_recent){address + at, race_stamp(access->site),
                                 (uint32_t)size_min(bytes - at, sizeof(uint64_t)),
                                 sim_load(&sim_race_link->frees)});
}

static void lend(uint64_t at, uint64_t end, const struct race_access *access)
{
    struct race_range *const hull = &sim_race_link->watched[RACE_WATCH_BUFFERS];
    const uintptr_t begin = used ? size_min(hull->begin, at) : at;
    *hull = (struct race_range){begin, size_max(used ? hull->begin + hull->bytes : 0, end) - begin};
    race_hold(sim_self.pe);
    while (at < end) {
        const struct race_bytes bytes = race_take_line(&at, end);
        if (2 * used >= capacity())
            grow();
        struct entry *const entry = entry_for(bytes.line);
        used += !entry->records;
        entry->line = bytes.line;
        forgive_if_reused(entry);
        entry->frees = race_is_threaded() ? sim_load(&sim_race_link->frees) : 0;
        sim_race_record(&entry->records, bytes, access);
    }
}

static void clear(void)
{
    sim_race_link->watched[RACE_WATCH_BUFFERS].bytes = 0;
    race_hold(sim_self.pe);
    for (size_t i = 0; i < capacity(); i++)
        sim_race_forget(&entries[i].records);
    used = lingering = 0;
    if (bits > LEAST_BITS) {
        free(entries);
        entries = NULL;
    }
}

/* Only this PE changes these lists, so reading them takes no lock. */
static void check(uint64_t at, uint64_t end, const struct race_access *access)
{
    while (at < end) {
        const struct race_bytes touched = race_take_line(&at, end);
        const struct entry *const entry = entry_for(touched.line);
        forgive_if_reused(entry);
        sim_race_check(entry->records, touched, access);
    }
    if (lingering && --lingering == 0)
        clear();
}

void sim_race_buffers_access(uintptr_t address, size_t bytes, const struct race_access *access)
{
    if (access->operation) {
        lingering = 0;
        lend(address, size_add(address, bytes), access);
        if (race_is_threaded())
            check_other_threads((struct race_range){address, bytes}, access);
        return;
    }
    if (race_is_threaded())
        note_recent(address, bytes, access);
    if (race_range_meets(sim_race_link->watched[RACE_WATCH_BUFFERS], address, bytes))
        check(address, size_add(address, bytes), access);
}

/* Other threads may not know that yet, but while buffers are watched, most private memory is. */
void sim_race_buffers_return(void)
{
    if (used && (!race_is_threaded() || used > LINGERING_ACCESSES))
        clear();
    else if (used && !lingering)
        lingering = LINGERING_ACCESSES;
}
