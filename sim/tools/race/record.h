/* For each line of 64 bytes, a list of the operations that a later access could race with. */
#ifndef SIM_TOOLS_RACE_RECORD_H
#define SIM_TOOLS_RACE_RECORD_H

#include "sim/tools/race/operation.h"
#include "sim/util/size.h"

/* What an access is. Atomics exclude each other only if their whole types are equal. */
typedef uint32_t race_kind;

enum {
    RACE_TYPE_MASK = SIM_SIZE_MASK | SIM_CLASS_MASK,
    RACE_DOMAIN_MASK = 3 << 8,
    RACE_WORLD_DOMAIN = 0 << 8,
    RACE_SHARED_DOMAIN = 1 << 8,
    RACE_PROCESSOR_DOMAIN = 2 << 8,
    RACE_LOCK_DOMAIN = 3 << 8,

    RACE_READS = 0,
    RACE_WRITES = 1 << 10,
    RACE_ATOMIC = 1 << 11,
    RACE_FLAG = 1 << 12,   /* a `p`, which other PEs may poll with atomic fetches */
    RACE_FENCED = 1 << 13, /* a fence orders it */
    RACE_PIECES = 1 << 14, /* seeing some of its bytes says nothing of the others */
    RACE_BUFFER = 1 << 15, /* the local side of a non-blocking operation */
    RACE_PSYNC = 1 << 16,  /* a collective's use of another member's pSync */
    RACE_SIGNAL = 1 << 17, /* atomic against other signals, whatever their domains */
};

struct race_access {
    race_kind kind;
    race_site site;
    race_ref operation; /* none for a PE's loads and stores of its own memory */
    int pe;             /* whose memory it is, or -1 for this PE's private memory */
};

/* Some bytes of one line. */
struct race_bytes {
    uint64_t line; /* the offset of its start in the window, or its private address */
    uint64_t mask;
};

/* The bytes of the operations that some thread of this PE does not know to be done. */
struct race_hazards {
    uint64_t any, writes;
};

/* Cuts the first line's part off [*at, end). */
static inline struct race_bytes race_take_line(uint64_t *at, uint64_t end)
{
    const unsigned first = (unsigned)(*at % RACE_LINE_BYTES);
    const uint64_t count = size_min(RACE_LINE_BYTES - first, end - *at);
    const struct race_bytes bytes = {*at - first, UINT64_MAX >> (RACE_LINE_BYTES - count) << first};
    *at += count;
    return bytes;
}

/*
 * A thousand contexts may each have an update of one counter under way, and an access must not
 * visit them all. So records that differ only in context or target take one place in the list, as a
 * digital search tree on those two.
 */
struct race_record {
    uint64_t mask;
    race_ref next, operation;
    race_kind kind;
    race_ref children[2];
    race_ref whole; /* if there is one, an operation that is done only if all of this subtree are */
};

static inline struct race_record *race_record(race_ref record)
{
    return race_at(record);
}

/* These need the lock of the PE whose memory it is. */

/* A record of the tree at `record` whose operation this thread does not know to be done; or null.
 */
const struct race_record *sim_race_find_open(race_ref record);

/* Reports it if a load or store of the owner's races with a record. */
void sim_race_check(race_ref list, struct race_bytes bytes, const struct race_access *access);

/* The same for an operation, which it then records in place of those that it makes needless. */
void sim_race_record(race_ref *list, struct race_bytes bytes, const struct race_access *access);

/* This thread has seen the value of these bytes, and so all that had to come before it. */
void sim_race_observe(race_ref *list, uint64_t mask, enum race_channel channel);

struct race_hazards sim_race_hazards(race_ref list);

void sim_race_forget(race_ref *list);

#endif
