/*
 * Unwinding takes microseconds, so each stack is kept along with the slots in which its return
 * addresses lay. A later capture at the same site and depth only checks that those slots still hold
 * them. That is exact unless frames of variable size happen to add up to the same depth.
 */
#include "sim/pe/stack.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unwind.h>

#include "sim/util/atomic.h"
#include "sim/util/hash.h"

enum {
    MOST_STACKS = 1 << 15,
    BUCKETS = 251,
    RECENT_SETS = 61,
    RECENT_WAYS = 8,
    MOST_LIBRARY_FRAMES = 32, /* between the capture and the site */
};

struct entry {
    struct sim_stack stack;
    uintptr_t frame; /* of the capture; 0 if the slots are not known */
    uint32_t depth;
    uint32_t next;                   /* index + 1 of the next in its bucket */
    uint32_t slots[SIM_STACK_DEPTH]; /* in bytes above `frame` */
};

/* Links are an index + 1. Entries never change once they are linked. */
struct table {
    uint32_t count, evictions;
    uint32_t buckets[BUCKETS], recent[RECENT_SETS][RECENT_WAYS];
    struct entry entries[MOST_STACKS];
};

/* Mapped, since a global would take room in the window. Null if memory is short. */
static struct table *get_table(void)
{
    static struct table *shared;
    struct table *table = __atomic_load_n(&shared, __ATOMIC_ACQUIRE);
    if (table)
        return table;
    const int saved = errno;
    void *const mapped = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    errno = saved;
    if (mapped == MAP_FAILED)
        return NULL;
    if (__atomic_compare_exchange_n(&shared, &table, mapped, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return mapped;
    munmap(mapped, sizeof *table);
    return table;
}

/* Returns the link to an entry that equals `wanted`, or 0 if there is no room for one. */
static uint32_t intern(struct table *table, const struct entry *wanted)
{
    const uint64_t hash = sim_hash(wanted->frame, &wanted->stack, sizeof wanted->stack);
    uint32_t *const bucket = &table->buckets[hash % BUCKETS];
    for (uint32_t link = sim_load(bucket); link; link = table->entries[link - 1].next) {
        const struct entry *const entry = &table->entries[link - 1];
        if (entry->frame == wanted->frame &&
            memcmp(&entry->stack, &wanted->stack, sizeof entry->stack) == 0)
            return link;
    }
    if (sim_load(&table->count) >= MOST_STACKS)
        return 0;
    const uint32_t index = sim_add(&table->count, 1);
    if (index >= MOST_STACKS)
        return 0;
    struct entry *const entry = &table->entries[index];
    *entry = *wanted;
    do
        entry->next = sim_load(bucket);
    while (!sim_replace(bucket, entry->next, index + 1));
    return index + 1;
}

static __attribute__((no_sanitize("address", "thread"))) uintptr_t load_slot(uintptr_t address)
{
    return *(const volatile uintptr_t *)address;
}

static bool is_current(const struct entry *entry, const void *site, uintptr_t frame)
{
    if (entry->frame != frame || entry->stack.returns[0] != (uintptr_t)site)
        return false;
    for (uint32_t i = 0; i < entry->depth; i++)
        if (load_slot(frame + entry->slots[i]) != entry->stack.returns[i])
            return false;
    return true;
}

struct walk {
    uintptr_t site;
    unsigned skipped;
    struct entry entry;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument)
{
    struct walk *const walk = argument;
    struct entry *const entry = &walk->entry;
    const uintptr_t address = _Unwind_GetIP(context);
    if (entry->depth == 0 && address != walk->site)
        return ++walk->skipped < MOST_LIBRARY_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
    if (address == 0)
        return _URC_END_OF_STACK;
    /* x86 pushes it there. Other machines do not, and a signal may have changed stacks. */
    const uintptr_t slot = _Unwind_GetCFA(context) - sizeof address;
    if (slot - entry->frame > INT32_MAX || slot < entry->frame || load_slot(slot) != address)
        entry->frame = 0;
    entry->slots[entry->depth] = (uint32_t)(slot - entry->frame);
    entry->stack.returns[entry->depth++] = address;
    return entry->depth < SIM_STACK_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static __attribute__((noinline)) uint32_t unwind(struct table *table, const void *site,
                                                 uintptr_t frame)
{
    struct walk walk = {.site = (uintptr_t)site, .entry.frame = frame};
    _Unwind_Backtrace(visit_frame, &walk);
    return walk.entry.depth > 0 ? intern(table, &walk.entry) : 0;
}

const struct sim_stack *sim_stack_capture(const void *site)
{
    struct table *const table = site ? get_table() : NULL;
    if (!table)
        return NULL;
    const uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    uint32_t *const recent = table->recent[((uintptr_t)site + frame) % RECENT_SETS];
    size_t way = 0;
    for (uint32_t link; way < RECENT_WAYS && (link = sim_load(&recent[way])); way++)
        if (is_current(&table->entries[link - 1], site, frame))
            return &table->entries[link - 1].stack;

    const uint32_t link = unwind(table, site, frame);
    if (link == 0)
        return NULL;
    sim_store(&recent[way < RECENT_WAYS ? way : sim_add(&table->evictions, 1) % RECENT_WAYS], link);
    return &table->entries[link - 1].stack;
}

const struct sim_stack *sim_stack_keep(const struct sim_stack *stack)
{
    struct table *const table = get_table();
    const uint32_t link = table ? intern(table, &(struct entry){.stack = *stack}) : 0;
    return link ? &table->entries[link - 1].stack : NULL;
}
