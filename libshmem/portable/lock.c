/* User locks: first come, first served, and each PE waits on its own memory. */
#include "libshmem/portable/atomic.h"
#include "libshmem/portable/team.h"
#include "sim/abi/user_lock.h"

#ifndef PORT_ONE_COPY /* where bytes count for more than calls */
#define PORT_ONE_COPY
#endif

/* Atomically: keeps the bits of `kept`, and sets those of `bits`. Returns the old word. */
PORT_ONE_COPY static uint32_t update(int pe, port_offset lock, uint32_t kept, uint32_t bits)
{
    osh_lock_word_take(pe, lock);
    const uint32_t old = (uint32_t)port_load(pe, lock, sizeof old);
    const uint32_t word = (old & kept) | bits;
    if (word != old)
        port_store(pe, lock, word, sizeof word);
    osh_lock_word_release(pe, lock);
    return old;
}

static inline uint32_t set_bits(int pe, port_offset lock, uint32_t bits)
{
    return update(pe, lock, UINT32_MAX, bits);
}

/* Atomically, if the queue's tail is `expected`: makes it `tail`. Returns the old one. */
OSH_INLINE uint32_t replace_tail(port_offset lock, uint32_t expected, uint32_t tail)
{
    osh_lock_word_take(SIM_LOCK_HOME, lock);
    const uint32_t old = (uint32_t)port_load(SIM_LOCK_HOME, lock, sizeof old);
    if ((old & SIM_LOCK_TAIL_MASK) == expected)
        port_store(SIM_LOCK_HOME, lock, old - expected + tail, sizeof old);
    osh_lock_word_release(SIM_LOCK_HOME, lock);
    return old & SIM_LOCK_TAIL_MASK;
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
    return PORT_BARE || !(set_bits(port_my_pe(), lock, SIM_LOCK_QUEUED) & SIM_LOCK_QUEUED);
}

static void leave_own_place(port_offset lock)
{
    update(port_my_pe(), lock, SIM_LOCK_TAIL_MASK, 0);
}

/* For the tools, if the caller took the lock with nobody ahead to hand it over. */
static void show_held(port_offset lock)
{
    if (!PORT_BARE)
        set_bits(port_my_pe(), lock, SIM_LOCK_HELD);
}

void osh_set_lock(volatile void *lock)
{
    struct sim_event event = osh_lock_event(SIM_EVENT_SET_LOCK, lock, SIM_LOCK_HOME);
    port_begin(&event);
    const port_offset at = port_offset_of(lock);
    const uint32_t me = (uint32_t)port_my_pe() + 1;
    while (!take_own_place(at))
        await_own(at, SIM_LOCK_QUEUED, false);
    const uint32_t ahead =
        update(SIM_LOCK_HOME, at, ~(uint32_t)SIM_LOCK_TAIL_MASK, me) & SIM_LOCK_TAIL_MASK;
    if (ahead) {
        set_bits((int)ahead - 1, at, me << SIM_LOCK_NEXT_SHIFT);
        await_own(at, SIM_LOCK_HELD, true);
    } else {
        show_held(at);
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
        busy = replace_tail(at, 0, me) != 0;
        if (!busy)
            show_held(at);
        else if (!PORT_BARE)
            leave_own_place(at);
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
    const uint32_t last = replace_tail(at, me, 0);
    uint32_t next = 0;
    if (last != me && (PORT_BARE || last != 0))
        next = await_own(at, SIM_LOCK_NEXT_MASK, true) >> SIM_LOCK_NEXT_SHIFT;
    leave_own_place(at);
    if (next)
        set_bits((int)next - 1, at, SIM_LOCK_HELD);
    port_end(&event, 0);
}
