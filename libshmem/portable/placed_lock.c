/*
 * Locks that live on one PE. A PE may hold a variable's lock on several PEs at once, and so has no
 * word of its own to queue on: the word names its holder, and the others poll it.
 */
#include "libshmem/portable/atomic.h"
#include "libshmem/portable/extensions.h"
#include "libshmem/portable/team.h"

struct place {
    int pe;
    port_offset at;
};

static bool is_free(void *argument)
{
    const struct place *const lock = argument;
    return port_load(lock->pe, lock->at, sizeof(uint32_t)) == 0;
}

static bool take(struct place *lock)
{
    const uint32_t me = (uint32_t)port_my_pe() + 1;
    osh_lock_word_take(lock->pe, lock->at);
    const bool taken = is_free(lock);
    if (taken)
        port_store(lock->pe, lock->at, me, sizeof me);
    osh_lock_word_release(lock->pe, lock->at);
    return taken;
}

static bool took_once_free(void *lock)
{
    return is_free(lock) && take(lock);
}

static inline struct sim_event placed_event(enum sim_event_kind kind, const volatile void *lock,
                                            int pe)
{
    struct sim_event event = osh_lock_event(kind, lock, pe);
    event.flags |= SIM_PLACED;
    return event;
}

void osh_set_lock_on(volatile void *lock, int pe)
{
    struct sim_event event = placed_event(SIM_EVENT_SET_LOCK, lock, pe);
    port_begin(&event);
    struct place place = {pe, port_offset_of(lock)};
    if (PORT_BARE) /* in one wait, which gives up after shmem_global_exit */
        port_wait_remote(took_once_free, &place);
    else
        while (!take(&place))
            port_wait_remote(is_free, &place);
    port_end(&event, 0);
}

int osh_test_lock_on(volatile void *lock, int pe)
{
    struct sim_event event = placed_event(SIM_EVENT_TEST_LOCK, lock, pe);
    port_begin(&event);
    const bool busy = !take(&(struct place){pe, port_offset_of(lock)});
    port_end(&event, busy);
    if (busy)
        port_idle();
    return busy;
}

void osh_clear_lock_on(volatile void *lock, int pe)
{
    struct sim_event event = placed_event(SIM_EVENT_CLEAR_LOCK, lock, pe);
    port_begin(&event);
    osh_complete(SIM_CTX_DEFAULT);
    osh_store(pe, port_offset_of(lock), 0, sizeof(uint32_t));
    osh_drain(pe); /* whoever hears from the caller next finds the lock free */
    port_end(&event, 0);
}
