/*
 * What the hooks that oshcc --race links into a program share with the detector in the library.
 * The hooks define the one variable; the detector runs if it exists, and fills it in.
 */
#ifndef SIM_TOOLS_RACE_LINK_H
#define SIM_TOOLS_RACE_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * A PE's own loads and stores write stamps (a time and a code address) to shadow memory, in one
 * array, or plane, for each size: loads of 1, 2, 4 and 8 bytes, then stores. Each 8 bytes have a
 * gate with a bit for each plane. While that is set, the access cannot race with anything recorded
 * so far, and the stamp is all that it needs.
 */
enum {
    RACE_SIZES = 4,
    RACE_PLANES = 2 * RACE_SIZES,
    RACE_GATE_BITS = 3,
    RACE_ADDRESS_BITS = 28, /* a stamp is the low bits of a code address, a 0, and a time */
    RACE_TIME_BITS = 63 - RACE_ADDRESS_BITS,
};

struct race_region {
    uintptr_t begin;
    size_t elements[RACE_SIZES];
    const uint8_t *gates;
    uint64_t *stamps[RACE_PLANES];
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

struct race_calls {
    /* A load or store that no open gate lets pass. */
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
};

struct race_link {
    uint64_t time;
    struct race_region regions[2]; /* the heap and the globals */
    struct race_range watched[RACE_WATCHES];
    const struct race_calls *calls;
};

extern struct race_link epimesh_race_1 __attribute__((visibility("default")));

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

#endif
