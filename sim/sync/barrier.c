/*
 * A counter holds a round number in its upper half, and that round's arrivals in its lower. To
 * arrive is one addition: the first member adds ROUND less the number of other arrivals, and each
 * of those adds 1. So the last addition, in whatever order they come, clears the lower half and
 * carries into the round, and nothing has to be reset. A member waits until the round differs from
 * the one that it arrived in. It cannot miss that, as the next round needs its arrival too.
 *
 *   wait:   arriving -> next round
 *   elect:  arriving -> all have arrived [-> delegated] -> the worker's release -> next round
 *
 * Every addition releases its member's earlier writes and acquires those of the members before it.
 * A waiter's load of the counter pairs with the last one, and so acquires them all. The additions
 * are also the fence that the eventcounts ask of a notifier.
 */
#include "sim/sync/barrier.h"

#include <sys/single_threaded.h>

#include "sim/memory/page_tables.h"
#include "sim/pe/exit.h"
#include "sim/pe/journal.h"
#include "sim/segment/eventcount.h"
#include "sim/sync/yield.h"
#include "sim/util/cpus.h"

enum {
    ROUND = 1 << 16,
    MOST_PAIRS = 16384, /* of a worker and a PE whose memory it has touched, in the whole job */
};

/* One member's stay in one round. */
struct arrival {
    struct sim_barrier *barrier;
    uint32_t round;
    bool interruptible; /* counted apart, so that it cannot pair with another kind of collective */
    bool is_delegate;
};

static uint32_t *counter_of(const struct arrival *arrival)
{
    return arrival->interruptible ? &arrival->barrier->interruptible_counter
                                  : &arrival->barrier->counter;
}

static bool is_first(const struct sim_set *set)
{
    return sim_self.pe == set->start;
}

/* Returns how many of the `expected` arrivals are missing, or more if the first member's is. */
static uint32_t arrive(struct arrival *arrival, bool first, int expected)
{
    const uint32_t weight = first ? ROUND - ((uint32_t)expected - 1) : 1;
    const uint32_t before = sim_add(counter_of(arrival), weight);
    arrival->round = before / ROUND;
    return ROUND - (before % ROUND + weight);
}

/* Returns whether this was the last arrival, which has released the others. */
static inline bool arrive_and_release(struct arrival *arrival, bool first, int members)
{
    if (arrive(arrival, first, members) != 0)
        return false;
    sim_eventcount_notify(&arrival->barrier->released);
    return true;
}

static bool is_over(const struct arrival *arrival)
{
    return sim_load(counter_of(arrival)) / ROUND != arrival->round;
}

/* The load of `agreement` pairs with the exchange in sim/tools/check/agreement.c. */
static bool may_stop_waiting(void *argument)
{
    const struct arrival *const arrival = argument;
    const struct sim_barrier *const barrier = arrival->barrier;
    return is_over(arrival) || (arrival->is_delegate && sim_load(&barrier->delegated)) ||
           (arrival->interruptible &&
            __atomic_load_n(&barrier->agreement, __ATOMIC_ACQUIRE) > SIM_AGREEMENT_ROUNDS);
}

/*
 * Returns whether the round is over. That is read again, after the reason to stop: a member that
 * has passed this round may have announced its next call already.
 */
static bool await(struct arrival *arrival)
{
    struct sim_barrier *const barrier = arrival->barrier;
    sim_wait(&(struct sim_wait){.kind = SIM_WAIT_BARRIER,
                                .ready = may_stop_waiting,
                                .argument = arrival,
                                .eventcount = arrival->is_delegate ? &barrier->delegate_needed
                                                                   : &barrier->released});
    return is_over(arrival);
}

/* Exit handlers pass every barrier, but the program's other threads must not. */
static bool is_exiting(void)
{
    if (!sim_self.ending)
        return false;
    sim_await_global_exit();
    return true;
}

bool sim_barrier_wait(struct sim_barrier *barrier, const struct sim_set *set, bool interruptible)
{
    if (set->size <= 1 || is_exiting())
        return true;
    struct arrival arrival = {.barrier = barrier, .interruptible = interruptible};
    return arrive_and_release(&arrival, is_first(set), set->size) || await(&arrival);
}

static struct arrival world_arrival(uint32_t round)
{
    return (struct arrival){
        .barrier = &sim_self.cores[0].world, .round = round, .interruptible = sim_self.checked};
}

/* The checks put every other collective in the journal, as its event begins. */
static int pass_without_event(void)
{
    if (sim_self.checked)
        sim_journal_collective();
    return SIM_BARRIER_PASSED;
}

/* After a context switch every page and every return misses a cache, so this touches few. */
int sim_barrier_try_world(void)
{
    if (*sim_call.fast_path_pes < 2 || !sim_self.central_barrier || !__libc_single_threaded)
        return SIM_BARRIER_NOT_TRIED;
    struct arrival arrival = world_arrival(0);
    if (arrive_and_release(&arrival, sim_self.pe == 0, sim_self.pes))
        return pass_without_event();
    if (sim_yield_is_likely_quick()) {
        sim_page_tables_review();
        sim_cpus_yield();
    }
    return is_over(&arrival) ? pass_without_event() : (int)arrival.round;
}

bool sim_barrier_finish_world(int round)
{
    struct arrival arrival = world_arrival((uint32_t)round);
    return await(&arrival);
}

/*
 * The last to arrive is the worker, as it is running already. But a worker takes page faults and
 * page tables for every member, so in a large group it delegates to the first, always the same PE.
 */
bool sim_barrier_elect(struct sim_barrier *barrier, const struct sim_set *set)
{
    if (set->size <= 1 || is_exiting())
        return set->size <= 1;
    struct arrival arrival = {.barrier = barrier, .is_delegate = is_first(set)};
    if (arrive(&arrival, is_first(set), set->size + 1) == 1) { /* only the release is missing */
        if (is_first(set) || sim_self.pes * set->size <= MOST_PAIRS)
            return true;
        sim_add(&barrier->delegated, 1); /* passes all that it acquired on to the delegate's load */
        sim_eventcount_notify(&barrier->delegate_needed);
    }
    return !await(&arrival);
}

void sim_barrier_release(struct sim_barrier *barrier)
{
    if (!barrier || is_exiting())
        return;
    sim_store(&barrier->delegated, 0); /* before the next round can set it */
    sim_add(&barrier->counter, 1);
    sim_eventcount_notify(&barrier->released);
    sim_eventcount_notify(&barrier->delegate_needed);
}

/*
 * The root may fill it while others still copy from the last round, so rounds alternate between
 * two halves. Nobody is two rounds behind, and the round cannot change before the caller arrives.
 */
void *sim_barrier_bounce_buffer(const struct sim_barrier *barrier, size_t bytes)
{
    if (!barrier || bytes > SIM_BOUNCE_BUFFER_BYTES || is_exiting())
        return NULL;
    const ptrdiff_t index =
        barrier == &sim_self.cores[0].world ? 0 : 1 + (barrier - sim_self.segment.barrier_pool);
    if (index >= SIM_BOUNCE_BUFFERS)
        return NULL;
    return sim_self.segment.bounce_buffers[index].halves[sim_load(&barrier->counter) / ROUND % 2];
}

void sim_barrier_finalize(void)
{
    struct arrival arrival = {.barrier = &sim_self.cores[0].finalize};
    if (!is_exiting() && !arrive_and_release(&arrival, sim_self.pe == 0, sim_self.pes))
        await(&arrival);
}

void sim_barrier_leave_main(void)
{
    struct arrival arrival = {.barrier = &sim_self.cores[0].finalize};
    arrive_and_release(&arrival, sim_self.pe == 0, sim_self.pes);
}
