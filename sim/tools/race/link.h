/*
 * What the hooks that oshcc --race links into a program share with the detector in the library.
 * The hooks define the link; the detector runs if it exists, and fills it in.
 */
#ifndef SIM_TOOLS_RACE_LINK_H
#define SIM_TOOLS_RACE_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sim/util/attributes.h"

/*
 * A PE's own loads and stores write stamps to shadow memory, in one array, or plane, for each size:
 * loads of 1, 2, 4 and 8 bytes, then stores. Each 8 bytes have a gate with a bit for each plane.
 * While that is set, the access cannot race with anything recorded so far, and the stamp is all
 * that it needs. A stamp is a site (site.h) above an epoch: a thread and its time (thread.h).
 */
enum {
    RACE_SIZES = 4,
    RACE_PLANES = 2 * RACE_SIZES,
    RACE_GATE_BITS = 3,
    RACE_LINE_BYTES = 64,
    RACE_EPOCH_BITS = 35,
    RACE_CACHED_SITES = 1 << 14,
    RACE_FRAMES = 1 << 14,
    RACE_RUNS = 64,
    RACE_RECENT_WORDS = 1 << 8,
};

struct race_region {
    uintptr_t begin;
    size_t elements[RACE_SIZES];
    const uint8_t *gates;
    uint64_t *stamps[RACE_PLANES];
};

/* The shadow of a line. The hooks write only its stamps, for a run that covers all of it. */
struct race_line {
    uint64_t stamps[2]; /* a load's and a store's */
    uint64_t next_recheck;
    uint32_t records; /* a race_ref */
    uint8_t planes;   /* that have a stamp here */
    bool recheck;
    uint8_t polled; /* a bit for each 8 bytes: see sim_race_shadow_note_polled */
};

struct race_range {
    uintptr_t begin;
    size_t bytes;
};

enum race_watch {
    RACE_WATCH_GLOBALS,
    RACE_WATCH_WINDOWS,
    RACE_WATCH_HEAP,
    RACE_WATCH_BUFFERS, /* the local buffers of non-blocking operations */
    RACE_WATCHES
};

/* A call that has not returned. */
struct race_frame {
    const void *caller;
    uintptr_t stack;
    uint64_t path; /* a hash of the callers, the same after a round of recursion as before */
};

/* An access to private memory, which another thread may yet lend to a non-blocking operation. */
struct race_recent {
    uintptr_t address;
    uint64_t stamp;
    uint32_t bytes, frees;
};

/* Accesses in order from one site, which are yet to be stamped: see hooks/runs.c. */
struct race_run {
    uintptr_t begin;
    uintptr_t *end; /* the site's own word */
    uint64_t stamp;
    uint8_t size;
    bool writes;
};

/* Each thread has one. It is all zero until the detector knows the thread. */
struct race_local {
    uint64_t open_runs;
    struct race_run *runs;
    void (*end_runs)(void);

    uint64_t epoch;
    uint64_t path;              /* of the innermost frame */
    struct race_frame *frames;  /* RACE_FRAMES of them; the first stands for no call */
    size_t depth;               /* the index of the innermost, if that is below RACE_FRAMES */
    struct race_recent *recent; /* a load and a store for each word; null with only one thread */
};

struct race_thread;

struct race_calls {
    /* A load or store that no open gate lets pass, or whose site is not cached. */
    void (*access)(uintptr_t address, size_t bytes, bool writes, const void *site);
    /* One that a function of another library makes for the program. */
    void (*call)(uintptr_t address, size_t bytes, bool writes, const void *site, const char *name);
    /* Before a processor's atomic writes, and after one has read. */
    void (*release)(uintptr_t address, size_t bytes, const void *site);
    void (*acquire)(uintptr_t address, size_t bytes, const void *site);
    /* The file that holds this code has hooks. */
    void (*note_code)(uintptr_t address);
    /* Before a volatile load of up to 8 bytes, which is how programs poll. */
    void (*poll)(uintptr_t address, size_t bytes, const void *site);

    /* For runs: accesses that were made earlier, and a site that new_stamp does not find. */
    void (*access_at)(uintptr_t address, size_t bytes, bool writes, uint64_t stamp);
    void (*cache_site)(const void *site);

    /* In a thread's creator; may return null. The new thread then starts, and at last finishes. */
    struct race_thread *(*spawn)(void);
    void (*start)(struct race_thread *thread);
    void (*finish)(struct race_thread *unstarted); /* null for the caller */
    /* What precedes a thread's release of an object precedes what follows a later acquire. */
    void (*release_object)(const void *object);
    void (*acquire_object)(const void *object);
};

struct race_link {
    uint64_t time;                 /* the main thread's epoch */
    struct race_region regions[2]; /* the heap and the globals */
    struct race_range watched[RACE_WATCHES];
    const struct race_calls *calls;

    /* epimesh_race_1, of version 0.1, ends here. Its hooks know no threads and no stacks. */
    struct race_local *(*local)(void);
    uint64_t *sites;            /* each is a site above the low bits of its key */
    struct race_line *lines[2]; /* of the regions */
    uint32_t frees;             /* changes when private memory may pass to another thread unseen */
};

extern struct race_link epimesh_race_2 __attribute__((visibility("default")));
extern SIM_THREAD_LOCAL struct race_local epimesh_race_local __attribute__((visibility("default")));

static inline uint64_t race_epoch_bits(uint64_t word)
{
    return word & ((UINT64_C(1) << RACE_EPOCH_BITS) - 1);
}

static inline uint64_t race_site_key(uint64_t path, const void *address)
{
    return race_epoch_bits(path + (uintptr_t)address);
}

static inline bool race_range_meets(struct race_range range, uintptr_t address, size_t bytes)
{
    return address - range.begin < range.bytes || (range.bytes && range.begin - address < bytes);
}

/* False for the memory that can have no race. */
static inline bool race_is_watched(const struct race_link *link, uintptr_t address, size_t bytes)
{
    for (size_t i = 0; i < RACE_WATCH_BUFFERS; i++)
        if (address - link->watched[i].begin < link->watched[i].bytes)
            return true;
    return race_range_meets(link->watched[RACE_WATCH_BUFFERS], address, bytes);
}

static inline void race_note_free(struct race_link *link)
{
    __atomic_fetch_add(&link->frees, 1, __ATOMIC_RELAXED);
}

static inline struct race_recent *race_recent_at(struct race_recent *recent, uintptr_t address,
                                                 bool writes)
{
    return &recent[address / sizeof(uint64_t) % RACE_RECENT_WORDS * 2 + writes];
}

/* Other threads read it meanwhile, so it has no address while the rest changes. */
static inline void race_note_recent(struct race_recent *entry, struct race_recent access)
{
    __atomic_store_n(&entry->address, 0, __ATOMIC_RELAXED);
    __atomic_thread_fence(__ATOMIC_RELEASE); /* pairs with the fence in check_recent */
    entry->stamp = access.stamp;
    entry->bytes = access.bytes;
    entry->frees = access.frees;
    __atomic_store_n(&entry->address, access.address, __ATOMIC_RELEASE);
}

#endif
