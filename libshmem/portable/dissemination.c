/*
 * The dissemination barrier. In round k each PE signals the one 2^k places after it, and waits for
 * the one 2^k before it. A signal is the barrier's number, so nothing is ever cleared, and one from
 * a PE that is already in the next barrier is not lost. That rules it out for a user's pSync.
 */
#include "libshmem/portable/algorithm.h"

enum {
    MOST_ROUNDS = 7
};
_Static_assert(PORT_POSTED_PES <= 1 << MOST_ROUNDS, "each round has a byte");

static struct {
    uint8_t passed; /* how many barriers, modulo 256 */
    uint8_t signals[MOST_ROUNDS];
} barrier;

struct round {
    const uint8_t *signal;
    unsigned stale;
};

OSH_INLINE bool is_signalled(void *argument)
{
    const struct round *const round = argument;
    return port_load_own(round->signal, 1) != round->stale;
}

/* News reaches most PEs by way of others, so the caller's earlier writes must land first. */
void osh_dissemination_barrier(void)
{
    osh_drain_all();
    struct round round = {barrier.signals, barrier.passed};
    barrier.passed = round.stale + 1;
    for (int span = 1; span < port_pe_count(); span *= 2, round.signal++) {
        int pe = port_my_pe() + span;
        if (pe >= port_pe_count())
            pe -= port_pe_count();
        port_store(pe, port_offset_of(round.signal), barrier.passed, 1);
        port_wait(is_signalled, &round, port_offset_of(round.signal), 1);
    }
}
