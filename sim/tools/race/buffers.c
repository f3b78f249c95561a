#include "sim/tools/race/buffers.h"

#include <pthread.h>
#include <stdlib.h>

#include "sim/pe/self.h"

#pragma weak epimesh_race_1

enum {
    LEAST_BITS = 6
};

/* A hash table with open addressing, at most half full. */
static struct entry {
    uint64_t line;
    race_ref records; /* none if the entry is free */
} * entries;
static unsigned bits;
static size_t used;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* for changes, and for other threads */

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

static void lend(uint64_t at, uint64_t end, const struct race_access *access)
{
    struct race_range *const hull = &epimesh_race_1.watched[RACE_WATCH_BUFFERS];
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
        sim_race_record(&entry->records, bytes, access);
    }
}

/* Only this PE changes these lists, so reading them takes no lock. */
void sim_race_buffers_access(uintptr_t address, size_t bytes, const struct race_access *access)
{
    uint64_t at = address;
    const uint64_t end = size_add(address, bytes);
    if (access->operation) {
        pthread_mutex_lock(&mutex);
        lend(at, end, access);
        pthread_mutex_unlock(&mutex);
    } else if (race_range_meets(epimesh_race_1.watched[RACE_WATCH_BUFFERS], address, bytes)) {
        while (at < end) {
            const struct race_bytes touched = race_take_line(&at, end);
            sim_race_check(entry_for(touched.line)->records, touched, access);
        }
    }
}

bool sim_race_buffers_meet(uintptr_t address, size_t bytes)
{
    uint64_t met = 0;
    pthread_mutex_lock(&mutex);
    for (uint64_t at = address, end = size_add(address, bytes); used && !met && at < end;) {
        const struct race_bytes touched = race_take_line(&at, end);
        for (race_ref link = entry_for(touched.line)->records; link; link = race_record(link)->next)
            met |= race_record(link)->mask & touched.mask;
    }
    pthread_mutex_unlock(&mutex);
    return met != 0;
}

void sim_race_buffers_clear(void)
{
    if (!used)
        return;
    pthread_mutex_lock(&mutex);
    epimesh_race_1.watched[RACE_WATCH_BUFFERS].bytes = 0;
    race_hold(sim_self.pe);
    for (size_t i = 0; i < capacity(); i++)
        sim_race_forget(&entries[i].records);
    used = 0;
    if (bits > LEAST_BITS) {
        free(entries);
        entries = NULL;
    }
    pthread_mutex_unlock(&mutex);
}
