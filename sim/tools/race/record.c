#include "sim/tools/race/record.h"

#include "sim/pe/self.h"
#include "sim/tools/race/report.h"

enum {
    ATOMICITY = RACE_ATOMIC | RACE_TYPE_MASK | RACE_DOMAIN_MASK
};

_Static_assert(sizeof(struct race_record) <= RACE_UNIT, "a record takes one unit");

static bool are_alike_atomics(race_kind a, race_kind b)
{
    return a & b & RACE_SIGNAL || (a & RACE_ATOMIC && (a & ATOMICITY) == (b & ATOMICITY));
}

static bool polls(race_kind reader, race_kind writer)
{
    return (reader & (RACE_ATOMIC | RACE_WRITES)) == RACE_ATOMIC && writer & RACE_FLAG;
}

static bool conflicts(const struct race_record *old, race_kind kind)
{
    if (!((old->kind | kind) & RACE_WRITES) || are_alike_atomics(old->kind, kind))
        return false;
    return race_operation(old->operation)->origin == sim_race_self->id ||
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
           (!(kind & RACE_ATOMIC) || !((kind ^ old) & (ATOMICITY | RACE_SIGNAL)));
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
    *race_record(record) = (struct race_record){
        .mask = mask, .next = *list, .operation = race_keep(operation), .kind = kind};
    *list = record;
}

static bool has_children(const struct race_record *record)
{
    return record->children[0] || record->children[1];
}

static void forget_whole(struct race_record *record)
{
    if (!record->whole)
        return;
    sim_race_drop(record->whole);
    record->whole = 0;
}

/* This thread has found a whole subtree done, and need not visit it again. */
static void witness_whole(struct race_record *record)
{
    if (sim_race_area.held < 0) /* the lists of private buffers are read with no lock */
        race_hold(sim_self.pe);
    if (!record->whole)
        record->whole = sim_race_operation_new(&(struct race_operation){
            .origin = race_operation(record->operation)->origin, .done = RACE_NEVER});
    sim_race_witness(record->whole);
}

/* Moves its subtrees into the list, right after it. */
static void unfold(struct race_record *record)
{
    forget_whole(record);
    for (int side = 0; side < 2; side++) {
        const race_ref child = record->children[side];
        if (!child)
            continue;
        race_record(child)->next = record->next;
        record->next = child;
        record->children[side] = 0;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is the number of bits in a key */
const struct race_record *sim_race_find_open(race_ref record)
{
    struct race_record *const root = race_record(record);
    if (!record || race_is_known(root->whole))
        return NULL;
    if (!race_is_known(root->operation))
        return root;
    if (!has_children(root))
        return NULL;
    const struct race_record *open = sim_race_find_open(root->children[0]);
    if (!open)
        open = sim_race_find_open(root->children[1]);
    if (!open)
        witness_whole(root);
    return open;
}

/* Returns the link to the next record. */
static race_ref *remove_bytes(race_ref *link, uint64_t mask)
{
    const race_ref record = *link;
    struct race_record *const old = race_record(record);
    unfold(old);
    old->mask &= ~mask;
    if (old->mask)
        return &old->next;
    *link = old->next;
    sim_race_drop(old->operation);
    sim_race_free(record, sizeof *old);
    return link;
}

static void report(const struct race_record *old, struct race_bytes bytes,
                   const struct race_access *access)
{
    bytes.mask &= old->mask;
    sim_race_report(access->pe, bytes, race_party_of(old->kind, old->operation),
                    sim_race_party(access));
}

/* A store follows what its PE has sent to itself and then fenced. A load does not. */
static bool is_fenced_before(const struct race_record *old, race_kind kind)
{
    const struct race_operation *const first = race_operation(old->operation);
    return kind & RACE_WRITES && old->kind & RACE_FENCED &&
           race_owner_of(first->origin).pe == sim_self.pe &&
           first->issued <= sim_race_clock[first->origin] && first->batch &&
           race_operation(first->batch)->precedes_stores;
}

void sim_race_check(race_ref list, struct race_bytes bytes, const struct race_access *access)
{
    for (; list; list = race_record(list)->next) {
        if (!(race_record(list)->mask & bytes.mask))
            continue;
        const struct race_record *old;
        while ((old = sim_race_find_open(list)) && is_fenced_before(old, access->kind))
            sim_race_witness(old->operation);
        if (old && conflicts(old, access->kind))
            report(old, bytes, access);
    }
}

struct race_hazards sim_race_hazards(race_ref list)
{
    struct race_hazards hazards = {0};
    struct race_thread *const self = sim_race_self;
    for (struct race_thread *thread = &sim_race_main; list && thread; thread = thread->next) {
        race_act_as(thread);
        for (race_ref link = list; link && thread->is_live; link = race_record(link)->next) {
            const struct race_record *const old = sim_race_find_open(link);
            hazards.any |= old ? old->mask : 0;
            hazards.writes |= old && old->kind & RACE_WRITES ? old->mask : 0;
        }
    }
    race_act_as(self);
    return hazards;
}

/* Checks an access against a record that it overlaps. True if it can take that record's place. */
static bool supersedes(const struct race_record *old, struct race_bytes bytes,
                       const struct race_access *access)
{
    if (precedes(old, access))
        return covers(access->kind, old->kind);
    if (conflicts(old, access->kind))
        report(old, bytes, access);
    if (!repeats(old, access))
        return false;
    if (old->kind & RACE_WRITES) /* seeing the signal must still order its data */
        sim_race_follow(access->operation, old->operation);
    return true;
}

/* In place, so that the other PEs' caches keep the rest of the list. */
static void replace(struct race_record *old, uint64_t mask, const struct race_access *access)
{
    sim_race_drop(old->operation);
    old->operation = race_keep(access->operation);
    old->mask = mask;
    old->kind = access->kind;
    forget_whole(old);
}

/* Only accesses that cannot conflict with each other share a tree. */
static bool belongs_in(const struct race_record *root, uint64_t mask, race_kind kind)
{
    return root->mask == mask && root->kind == kind &&
           race_operation(root->operation)->origin == sim_race_self->id && !conflicts(root, kind);
}

static void add_below(struct race_record *root, struct race_bytes bytes,
                      const struct race_access *access)
{
    const struct race_operation *const own = race_operation(access->operation);
    uint32_t key = own->context + own->target * UINT32_C(0x9e3779b9);
    for (struct race_record *record = root;; key /= 2) {
        forget_whole(record);
        race_ref *const child = &record->children[key % 2];
        if (!*child) {
            add(child, bytes.mask, access->operation, access->kind);
            return;
        }
        record = race_record(*child);
        if (supersedes(record, bytes, access)) {
            replace(record, bytes.mask, access);
            return;
        }
    }
}

/* Whether an access may race with a record of this tree, or replaces them all. */
static bool must_visit(race_ref tree, race_kind kind)
{
    const struct race_record *const root = race_record(tree);
    return sim_race_find_open(tree) ? conflicts(root, kind) : covers(kind, root->kind);
}

void sim_race_record(race_ref *list, struct race_bytes bytes, const struct race_access *access)
{
    struct race_record *same = NULL, *tree = NULL;
    for (race_ref *link = list; *link;) {
        struct race_record *const old = race_record(*link);
        bool needless = false;
        if (old->operation == access->operation) {
            same = old->kind == access->kind ? old : same;
        } else if (belongs_in(old, bytes.mask, access->kind)) {
            tree = old;
            needless = supersedes(old, bytes, access);
        } else if (old->mask & bytes.mask &&
                   (!has_children(old) || must_visit(*link, access->kind))) {
            unfold(old);
            needless = supersedes(old, bytes, access);
        }
        if (needless && !same && !(old->mask & ~bytes.mask)) {
            replace(old, bytes.mask, access);
            same = old;
            needless = false;
        }
        link = needless ? remove_bytes(link, bytes.mask) : &old->next;
    }
    if (same && bytes.mask & ~same->mask) {
        unfold(same);
        same->mask |= bytes.mask;
    } else if (!same && tree) {
        add_below(tree, bytes, access);
    } else if (!same) {
        add(list, bytes.mask, access->operation, access->kind);
    }
}

static void learn_from(const struct race_operation *write, enum race_channel channel)
{
    if (write->clock) {
        sim_race_learn_all(write->clock, channel);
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
        const struct race_record *const open =
            old->mask & mask && old->kind & RACE_WRITES ? sim_race_find_open(*link) : NULL;
        if (!open) {
            link = &old->next;
            continue;
        }
        learn_from(race_operation(open->operation), channel);
        if (old->kind & RACE_PIECES) { /* a plain write, and so alone in its tree */
            const race_ref piece = piece_of(old->operation);
            sim_race_witness(piece);
            add(&old->next, old->mask & mask, piece, old->kind & ~(race_kind)RACE_PIECES);
            sim_race_drop(piece);
            link = remove_bytes(link, mask);
        } else {
            sim_race_witness(open->operation);
        }
    }
}

void sim_race_forget(race_ref *list)
{
    while (*list)
        remove_bytes(list, UINT64_MAX);
}
