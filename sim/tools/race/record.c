#include "sim/tools/race/record.h"

#include "sim/pe/self.h"
#include "sim/tools/race/report.h"

enum {
    ATOMICITY = RACE_ATOMIC | RACE_TYPE_MASK | RACE_DOMAIN_MASK
};

static bool are_alike_atomics(race_kind a, race_kind b)
{
    return a & RACE_ATOMIC && (a & ATOMICITY) == (b & ATOMICITY);
}

static bool polls(race_kind reader, race_kind writer)
{
    return (reader & (RACE_ATOMIC | RACE_WRITES)) == RACE_ATOMIC && writer & RACE_FLAG;
}

static bool conflicts(const struct race_record *old, race_kind kind)
{
    if (!((old->kind | kind) & RACE_WRITES) || are_alike_atomics(old->kind, kind))
        return false;
    return race_operation(old->operation)->origin == sim_self.pe ||
           !(polls(old->kind, kind) || polls(kind, old->kind));
}

static bool share_a_path(const struct race_operation *a, const struct race_operation *b)
{
    return a->origin == b->origin && a->context == b->context && a->target == b->target;
}

static bool precedes(const struct race_record *old, const struct race_access *access)
{
    const struct race_operation *const first = race_operation(old->operation);
    const struct race_operation *const second = race_operation(access->operation);
    return (old->kind & access->kind & RACE_FENCED && share_a_path(first, second) &&
            first->fences != second->fences) ||
           race_is_known(old->operation);
}

/* Whether whatever conflicts with the old kind conflicts with the new. */
static bool covers(race_kind kind, race_kind old)
{
    return (kind & RACE_WRITES || !(old & RACE_WRITES)) &&
           (!(kind & RACE_ATOMIC) || are_alike_atomics(kind, old));
}

/* Without this, a loop of atomics on one word would leave a record each time round. */
static bool repeats(const struct race_record *old, const struct race_access *access)
{
    return old->kind == access->kind &&
           share_a_path(race_operation(old->operation), race_operation(access->operation)) &&
           !race_operation(old->operation)->parent == !race_operation(access->operation)->parent;
}

static void add(race_ref *list, uint64_t mask, race_ref operation, race_kind kind)
{
    const race_ref record = sim_race_allocate(sizeof(struct race_record));
    *race_record(record) = (struct race_record){mask, *list, race_keep(operation), kind};
    *list = record;
}

/* Returns the link to the next record. */
static race_ref *remove_bytes(race_ref *link, uint64_t mask)
{
    const race_ref record = *link;
    struct race_record *const old = race_record(record);
    old->mask &= ~mask;
    if (old->mask)
        return &old->next;
    *link = old->next;
    sim_race_drop(old->operation);
    sim_race_free(record, sizeof *old);
    return link;
}

static _Noreturn void report(const struct race_record *old, struct race_bytes bytes,
                             const struct race_access *access)
{
    bytes.mask &= old->mask;
    sim_race_report(access->pe, bytes, race_party_of(old->kind, old->operation),
                    sim_race_party(access));
}

struct race_hazards sim_race_check(race_ref list, struct race_bytes bytes,
                                   const struct race_access *access)
{
    struct race_hazards hazards = {0};
    for (; list; list = race_record(list)->next) {
        const struct race_record *const old = race_record(list);
        if (race_is_known(old->operation))
            continue;
        if (old->mask & bytes.mask && conflicts(old, access->kind))
            report(old, bytes, access);
        hazards.any |= old->mask;
        hazards.writes |= old->kind & RACE_WRITES ? old->mask : 0;
    }
    return hazards;
}

void sim_race_record(race_ref *list, struct race_bytes bytes, const struct race_access *access)
{
    struct race_record *same = NULL;
    for (race_ref *link = list; *link;) {
        struct race_record *const old = race_record(*link);
        bool needless = false;
        if (old->operation == access->operation) {
            same = old->kind == access->kind ? old : same;
        } else if (old->mask & bytes.mask && precedes(old, access)) {
            needless = covers(access->kind, old->kind);
        } else if (old->mask & bytes.mask) {
            if (conflicts(old, access->kind))
                report(old, bytes, access);
            needless = repeats(old, access);
            if (needless &&
                old->kind & RACE_WRITES) /* seeing the signal must still order its data */
                sim_race_follow(access->operation, old->operation);
        }
        if (needless && !same && !(old->mask & ~bytes.mask)) {
            /* In place, so that the other PEs' caches keep the rest of the list. */
            sim_race_drop(old->operation);
            *old = (struct race_record){bytes.mask, old->next, race_keep(access->operation),
                                        access->kind};
            same = old;
            needless = false;
        }
        link = needless ? remove_bytes(link, bytes.mask) : &old->next;
    }
    if (same)
        same->mask |= bytes.mask;
    else
        add(list, bytes.mask, access->operation, access->kind);
}

static void learn_from(const struct race_operation *write, enum race_channel channel)
{
    if (write->clock) {
        sim_race_learn_all(sim_race_snapshot_times(write->clock), channel);
        sim_race_learn(write->origin, write->issued, channel);
    }
    if (write->batch)
        sim_race_witness(race_operation(write->batch)->earlier);
}

/* An operation that is done if the whole is, and that can have witnesses of its own. */
static race_ref piece_of(race_ref whole)
{
    struct race_operation piece = *race_operation(whole);
    piece.parent = race_keep(whole);
    sim_race_snapshot_keep(piece.clock);
    return sim_race_operation_new(&piece);
}

void sim_race_observe(race_ref *list, uint64_t mask, enum race_channel channel)
{
    for (race_ref *link = list; *link;) {
        struct race_record *const old = race_record(*link);
        if (!(old->mask & mask) || !(old->kind & RACE_WRITES) || race_is_known(old->operation)) {
            link = &old->next;
            continue;
        }
        learn_from(race_operation(old->operation), channel);
        if (old->kind & RACE_PIECES) {
            const race_ref piece = piece_of(old->operation);
            sim_race_witness(piece);
            add(&old->next, old->mask & mask, piece, old->kind & ~(race_kind)RACE_PIECES);
            sim_race_drop(piece);
            link = remove_bytes(link, mask);
        } else {
            sim_race_witness(old->operation);
            link = &old->next;
        }
    }
}

void sim_race_forget(race_ref *list)
{
    while (*list)
        remove_bytes(list, UINT64_MAX);
}
