/* User locks: first come, first served, and each PE waits on its own memory. */
#include "libshmem/portable/atomic.h"
#include "libshmem/portable/team.h"
#include "sim/abi/user_lock.h"

#ifndef PORT_ONE_COPY /* where bytes count for more than calls */
#define PORT_ONE_COPY
#endif

/* Atomically, if the bits of `when_mask` are `when`: replaces those of `mask` by `bits`. */
PORT_ONE_COPY static uint32_t update_if(int pe, port_offset lock, uint32_t when_mask, uint32_t when,
                                        uint32_t mask, uint32_t bits)
{
    osh_lock_word_take(pe);
    const uint32_t old = (uint32_t)port_load(pe, lock, sizeof old);
    const uint32_t word = (old & ~mask) | bits;
    if ((old & when_mask) == when && word != old)
        port_store(pe, lock, word, sizeof word);
    osh_lock_word_release(pe);
    return old;
}

PORT_ONE_COPY static uint32_t update(int pe, port_offset lock, uint32_t mask, uint32_t bits)
{
    return update_if(pe, lock, 0, 0, mask, bits);
}

struct own_bits {
    const volatile void *word;
    uint32_t mask, found;
    bool set;
};

static bool own_bits_ready(void *argument)
{
    struct own_bits *const bits = argument;
    bits->found = (uint32_t)port_load_own(bits->word, sizeof(uint32_t)) & bits->mask;
    return (bits->found != 0) == bits->set;
}

/* Until some of the bits of `mask` are set, or all are clear; returns them. */
static uint32_t await_own(port_offset lock, uint32_t mask, bool set)
{
    struct own_bits bits = {.word = port_own(lock), .mask = mask, .set = set};
    port_wait(own_bits_ready, &bits, lock, sizeof(uint32_t));
    return bits.found;
}

/* A PE has one place in the queue, which its threads take in turn. */
static bool take_own_place(port_offset lock)
{
    return !(update(port_my_pe(), lock, 0, SIM_LOCK_QUEUED) & SIM_LOCK_QUEUED);
}

static void leave_own_place(port_offset lock)
{
    update(port_my_pe(), lock, SIM_LOCK_NEXT_MASK | SIM_LOCK_HELD | SIM_LOCK_QUEUED, 0);
}

void osh_set_lock(volatile void *lock)
{
    struct sim_event event = osh_lock_event(SIM_EVENT_SET_LOCK, lock, SIM_LOCK_HOME);
    port_begin(&event);
    const port_offset at = port_offset_of(lock);
    const uint32_t me = (uint32_t)port_my_pe() + 1;
    while (!take_own_place(at))
        await_own(at, SIM_LOCK_QUEUED, false);
    const uint32_t ahead = update(SIM_LOCK_HOME, at, SIM_LOCK_TAIL_MASK, me) & SIM_LOCK_TAIL_MASK;
    if (ahead) {
        update((int)ahead - 1, at, 0, me << SIM_LOCK_NEXT_SHIFT);
        await_own(at, SIM_LOCK_HELD, true);
    } else {
        update(port_my_pe(), at, 0, SIM_LOCK_HELD);
    }
    port_end(&event, 0);
}

int osh_test_lock(volatile void *lock)
{
    struct sim_event event = osh_lock_event(SIM_EVENT_TEST_LOCK, lock, SIM_LOCK_HOME);
    port_begin(&event);
    const port_offset at = port_offset_of(lock);
    const uint32_t me = (uint32_t)port_my_pe() + 1;
    bool busy = !take_own_place(at);
    if (!busy) {
        busy = update_if(SIM_LOCK_HOME, at, SIM_LOCK_TAIL_MASK, 0, 0, me) & SIM_LOCK_TAIL_MASK;
        if (busy)
            leave_own_place(at);
        else
            update(port_my_pe(), at, 0, SIM_LOCK_HELD);
    }
    port_end(&event, busy);
    if (busy)
        port_idle();
    return busy;
}

void osh_clear_lock(volatile void *lock)
{
    struct sim_event event = osh_lock_event(SIM_EVENT_CLEAR_LOCK, lock, SIM_LOCK_HOME);
    port_begin(&event);
    const port_offset at = port_offset_of(lock);
    const uint32_t me = (uint32_t)port_my_pe() + 1;
    osh_complete(SIM_CTX_DEFAULT);
    const uint32_t last =
        update_if(SIM_LOCK_HOME, at, SIM_LOCK_TAIL_MASK, me, SIM_LOCK_TAIL_MASK, 0) &
        SIM_LOCK_TAIL_MASK;
    const bool followed = last != me && last != 0;
    const uint32_t next =
        followed ? await_own(at, SIM_LOCK_NEXT_MASK, true) >> SIM_LOCK_NEXT_SHIFT : 0;
    leave_own_place(at);
    if (next)
        update((int)next - 1, at, 0, SIM_LOCK_HELD);
    port_end(&event, 0);
}
