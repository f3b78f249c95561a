#include "sim/memory/access.h"

/* Returns whether the count has just run out. A write that is lost in a race does not matter. */
static bool count_write(struct sim_core *core)
{
    const uint32_t left = __atomic_load_n(&core->writes_to_count, __ATOMIC_RELAXED);
    if (left > 0)
        __atomic_store_n(&core->writes_to_count, left - 1, __ATOMIC_RELAXED);
    return left == 1;
}

/* The daemon sets has_waiters too, to count writes. Waking clears it, and so ends the count. */
void sim_wake_watchers(struct sim_core *core, uint64_t offset, size_t bytes)
{
    /* Pairs with the waiter's store of has_waiters, which the caller saw: its range is visible. */
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (count_write(core) ||
        (offset < __atomic_load_n(&core->watch_end, __ATOMIC_RELAXED) &&
         offset + bytes > __atomic_load_n(&core->watch_begin, __ATOMIC_RELAXED)))
        sim_eventcount_wake_all(&core->eventcount);
}

void sim_perform(const struct sim_access *access)
{
    if (access->kind == SIM_ACCESS_GET)
        sim_get(access->pe, access->local, access->offset, access->bytes);
    else
        sim_put(access->pe, access->offset,
                access->kind == SIM_ACCESS_COPY ? sim_address(access->from_pe, access->from_offset)
                                                : access->local,
                access->bytes);
}

void sim_perform_hooked(const struct sim_access *access)
{
    if (!sim_hooks_access(access))
        sim_perform(access);
}
