#include "sim/segment/order/shadow.h"

#include "sim/segment/order/site.h"
#include "sim/util/size.h"

struct entry {
    union order_stamp stamp;
    uint32_t site;
};

static union order_stamp stamp_in(const struct order_cell *cell, size_t index)
{
    return (union order_stamp){order_load(&cell->stamps[index].bits)};
}

static struct entry entry_in(const struct order_cell *cell, size_t index)
{
    const union order_stamp stamp = stamp_in(cell, index);
    return (struct entry){stamp, cell->sites[index]};
}

/* Returns what it replaced. Of two actors that record and then look, at least one sees the other.
 */
static struct entry record(struct order_cell *cell, size_t index, struct entry entry)
{
    const uint32_t old_site = cell->sites[index];
    cell->sites[index] = entry.site;
    const uint64_t old =
        __atomic_exchange_n(&cell->stamps[index].bits, entry.stamp.bits, __ATOMIC_SEQ_CST);
    return (struct entry){{old}, old_site};
}

/* The entry that a load takes: one that it covers, or else the oldest. */
static size_t entry_for_load(const struct order_cell *cell, unsigned byte_mask)
{
    size_t oldest = ORDER_CELL_BYTES;
    for (size_t index = ORDER_CELL_BYTES; index < ORDER_CELL_ENTRIES; index++) {
        const union order_stamp old = stamp_in(cell, index);
        if (!(old.byte_mask & ~byte_mask) && sim_order_follows(old))
            return index;
        if (old.time < stamp_in(cell, oldest).time)
            oldest = index;
    }
    return oldest;
}

static void record_load(struct order_cell *cell, struct entry own)
{
    const struct entry old = record(cell, entry_for_load(cell, own.stamp.byte_mask), own);
    if (old.site == own.site && old.stamp.bits == own.stamp.bits)
        sim_order_note_spinning(own.site);
}

/* Cores poll these without `volatile`, which works where they are built without optimization. */
static bool is_hosts_flag(union order_stamp stamp)
{
    return stamp.actor == ORDER_HOST && stamp.is_volatile;
}

static bool polls_host(const struct order_access *load, const struct order_access *store)
{
    return store->actor == ORDER_HOST && !load->stores &&
           (store->is_volatile || sim_order_is_polling(load));
}

/* A core that was halted within a hook has not yet learnt what its resume told it. */
static bool is_signalled(union order_stamp stamp)
{
    return stamp.actor == ORDER_HOST &&
           stamp.time <= order_load(&order_actor(sim_order.actor)->signalled[ORDER_HOST]);
}

static void check(const struct order_access *part, struct entry old, bool stored,
                  order_on_race *on_race)
{
    if (old.stamp.actor == part->actor || sim_order_follows(old.stamp) || is_signalled(old.stamp))
        return;
    /* In either order the bytes end up the same, as when every core clears one counter. */
    if (stored && part->is_constant && sim_order_is_same_site(old.site, part->site))
        return;
    const struct order_access first = {.address = part->address,
                                       .bytes = part->bytes,
                                       .actor = old.stamp.actor,
                                       .stores = stored,
                                       .is_volatile = old.stamp.is_volatile,
                                       .site = old.site};
    if (!polls_host(&first, part) && !polls_host(part, &first) &&
        !(first.is_volatile && part->is_volatile))
        on_race(&first, part);
    if (stored) /* it serves as a flag, so what it guards is no race as well */
        sim_order_acquire(old.stamp);
}

/* The bytes of one store have the same stamp, which needs only one look. */
static void check_stores(const struct order_access *part, const struct order_cell *cell,
                         size_t first, size_t end, order_on_race *on_race)
{
    for (uint64_t checked = 0; first < end; first++) {
        const struct entry old = entry_in(cell, first);
        if (old.stamp.bits != checked)
            check(part, old, true, on_race);
        checked = old.stamp.bits;
    }
}

/* `part` lies within the cell. */
static void touch_cell(const struct order_access *part, struct order_cell *cell, struct entry own,
                       order_on_race *on_race)
{
    const size_t first = part->address % ORDER_CELL_BYTES, end = first + part->bytes;
    own.stamp.byte_mask = (1U << end) - (1U << first);
    if (!part->stores)
        record_load(cell, own);
    check_stores(part, cell, first, end, on_race);
    if (!part->stores)
        return;
    own.stamp.version = sim_order_version() % ORDER_CLOCK_VERSIONS;
    for (size_t index = first + 1; index < end; index++) { /* one locked instruction is enough */
        cell->sites[index] = own.site;
        __atomic_store_n(&cell->stamps[index].bits, own.stamp.bits, __ATOMIC_RELEASE);
    }
    check(part, record(cell, first, own), true, on_race);
    for (size_t index = ORDER_CELL_BYTES; index < ORDER_CELL_ENTRIES; index++) {
        const struct entry load = entry_in(cell, index);
        if (load.stamp.byte_mask & own.stamp.byte_mask)
            check(part, load, false, on_race);
    }
}

void sim_order_touch(const struct order_access *access, order_on_race *on_race)
{
    struct entry own = {sim_order_stamp(access->stores), access->site};
    own.stamp.actor = access->actor;
    own.stamp.is_volatile = access->is_volatile;
    struct order_access part = *access;
    for (size_t left = access->bytes; left > 0; left -= part.bytes, part.address += part.bytes) {
        struct order_cell *const cell = sim_order_cell_at(part.address);
        if (!cell)
            return;
        part.bytes = (uint32_t)size_min(left, ORDER_CELL_BYTES - part.address % ORDER_CELL_BYTES);
        touch_cell(&part, cell, own, on_race);
    }
}

union order_stamp sim_order_last_store(uint32_t address, uint32_t *site)
{
    const struct order_cell *const cell = sim_order_cell_at(address);
    const struct entry last = cell ? entry_in(cell, address % ORDER_CELL_BYTES) : (struct entry){0};
    *site = last.site;
    return last.stamp;
}

void sim_order_see(uint32_t address, size_t bytes, bool only_hosts)
{
    const struct order_cell *cell = NULL;
    for (uint32_t at = address; at - address < bytes; at++) {
        if (at == address || at % ORDER_CELL_BYTES == 0)
            cell = sim_order_cell_at(at);
        if (!cell)
            continue;
        const union order_stamp stamp = stamp_in(cell, at % ORDER_CELL_BYTES);
        if (!sim_order_follows(stamp) && (!only_hosts || is_hosts_flag(stamp)))
            sim_order_acquire(stamp);
    }
}
