/*
 * Checks that the members of a collective make the same call. Each announces its call by adding a
 * hash of it to its group's agreement word. The first leaves its hash there, the others compare
 * theirs, and the last starts the next round. No member can reach that round sooner, since every
 * collective waits for all its members.
 *
 *   empty -> collecting -> empty, one round on;  collecting -> mismatched, for good
 *
 * A central barrier must be quick, so it announces nothing unless it is interrupted by another
 * call's announcement. The whole call, its signature, is in a thread record of the member's. That
 * is read only for a report, or to add up a collect.
 */
#include "sim/tools/check/signature.h"

#include <sys/single_threaded.h>

#include "sim/segment/eventcount.h"
#include "sim/sync/barrier.h"
#include "sim/sync/wait.h"

/* The word: | hash | mismatched | arrivals | round | */
enum {
    ROUND_MASK = SIM_AGREEMENT_ROUNDS,
    ARRIVAL = 1 << 8,
    ARRIVALS_MASK = (2 * SIM_MAX_PES - 1) * ARRIVAL,
    MISMATCHED = 2 * SIM_MAX_PES * ARRIVAL,
};
#define HASH_MASK (~(uint64_t)(2 * MISMATCHED - 1))

static SIM_THREAD_LOCAL struct sim_barrier *barrier;
static SIM_THREAD_LOCAL struct sim_signature *published;

static uint64_t hash_of(const sim_u64 terms[CHECK_TERMS], bool size_may_differ)
{
    /* A collect's other terms are compared when its total is known. */
    const size_t count = (uint32_t)terms[CHECK_ROUTINE] == SIM_EVENT_COLLECT ? 1 : CHECK_TERMS;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == CHECK_COUNT && size_may_differ)
            continue;
        hash = (hash ^ terms[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash & HASH_MASK;
}

static bool try_claim(struct sim_signature *signature)
{
    const uint32_t state = sim_load(&signature->state);
    if (state % SIM_SIGNATURE_USE != SIM_SIGNATURE_FREE)
        return false;
    if (__libc_single_threaded)
        sim_store(&signature->state, state + SIM_SIGNATURE_FILLING);
    else if (!sim_replace(&signature->state, state, state + SIM_SIGNATURE_FILLING))
        return false;
    /* Pairs with the fence in check_read_signature: the state changes before the rest. */
    __atomic_thread_fence(__ATOMIC_RELEASE);
    return true;
}

/* Null if so many threads are in collectives that none is free. */
static struct sim_signature *claim_signature(void)
{
    if (try_claim(&sim_self.thread_record->signature))
        return &sim_self.thread_record->signature;
    for (uint32_t i = 1; i < sim_self.segment.header->thread_records; i++) {
        struct sim_signature *const one =
            &sim_thread_record(&sim_self.segment, sim_self.slot, i)->signature;
        if (try_claim(one))
            return one;
    }
    return NULL;
}

/* The fence pairs with itself: of two threads that publish at once, one sees the other. */
static void check_other_threads(const struct sim_signature *own)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    const struct sim_signature *other;
    for (uint32_t i = 0; (other = check_used_signature(sim_self.slot, i)); i++) {
        struct sim_signature copy;
        /* A team that is being destroyed may have given its key to a new one already. */
        if (other != own && check_read_signature(other, &copy) && copy.key == own->key &&
            copy.terms[CHECK_ROUTINE] != SIM_EVENT_TEAM_DESTROY &&
            memcmp(&copy.set, &own->set, sizeof copy.set) == 0)
            sim_refuse(SIM_FINDING_COLLECTIVE_THREADS,
                       "another thread is in %s, with the same team or pSync\n"
                       "  threads that call collectives at once need a team each",
                       sim_say_call(sim_self.pe, copy.routine, copy.site).text);
    }
}

static void publish(const struct sim_event *event, const sim_u64 terms[CHECK_TERMS], uint32_t round)
{
    struct sim_signature *const own = published = claim_signature();
    if (!own)
        return;
    own->round = round;
    own->set = event->set;
    own->key = event->set_key;
    own->site = (uintptr_t)sim_call_site();
    memcpy(own->terms, terms, sizeof own->terms);
    const char *const routine = sim_call_routine();
    if (own->routine_address != (uintptr_t)routine) {
        own->routine_address = (uintptr_t)routine;
        const size_t length = strnlen(routine, sizeof own->routine - 1);
        memcpy(own->routine, routine, length);
        own->routine[length] = '\0';
    }
    sim_store(&own->state, own->state + (SIM_SIGNATURE_PUBLISHED - SIM_SIGNATURE_FILLING));
    if (!__libc_single_threaded)
        check_other_threads(own);
}

/* Run by the last member to arrive. Those with no elements need no source. */
static void check_collect(const struct sim_event *event, uint32_t round)
{
    uint64_t source = 0;
    size_t total = 0, most = 0;
    bool same_dest = true, same_source = true;
    for (int rank = 0; rank < event->set.size; rank++) {
        struct sim_signature member;
        if (!check_signature_of(event, rank, round, &member))
            return;
        const size_t count = (size_t)member.terms[CHECK_COUNT];
        total = size_add(total, count);
        most = size_max(most, count);
        same_dest &= member.terms[CHECK_DEST] == check_term_of(event->dest);
        same_source &= !count || !source || member.terms[CHECK_SOURCE] == source;
        source = count ? member.terms[CHECK_SOURCE] : source;
    }
    if (total > 0 && !(same_dest && same_source))
        check_refuse_disagreement(event, round);
    check_collected(event, check_address_of(source), most, total);
}

/* Run by the last member to arrive. Heaps stay symmetric only if every block has the same size. */
static void publish_largest(const struct sim_event *event, uint32_t round)
{
    uint64_t largest = 0;
    struct sim_signature member;
    for (int rank = 0; rank < event->set.size; rank++)
        if (check_signature_of(event, rank, round, &member) && member.terms[CHECK_COUNT] > largest)
            largest = member.terms[CHECK_COUNT];
    check_report_sizes(event, round);
    sim_self.cores[0].largest_allocation = largest;
    sim_add(&sim_self.cores[0].sized_allocations, 1);
    sim_eventcount_notify(&barrier->released);
}

static bool has_largest(void *sized_before)
{
    return sim_load(&sim_self.cores[0].sized_allocations) != *(const uint32_t *)sized_before;
}

static void await_largest(uint32_t sized_before)
{
    sim_wait(&(struct sim_wait){.kind = SIM_WAIT_BARRIER,
                                .ready = has_largest,
                                .argument = &sized_before,
                                .eventcount = &barrier->released});
    sim_call.largest_allocation = (size_t)sim_self.cores[0].largest_allocation;
}

static bool never(void *unused)
{
    (void)unused;
    return false;
}

/* Returns the word as this member leaves it. */
static uint64_t with_arrival(uint64_t word, uint64_t hash, int members)
{
    const uint64_t arrivals = (word & ARRIVALS_MASK) / ARRIVAL;
    if ((word & MISMATCHED) || (arrivals > 0 && (word & HASH_MASK) != hash))
        return word | MISMATCHED;
    if (arrivals + 1 == (uint64_t)members)
        return (word + 1) & ROUND_MASK;
    return (word | hash) + ARRIVAL;
}

static void announce(const struct sim_event *event)
{
    sim_u64 terms[CHECK_TERMS];
    check_terms_of(event, terms);
    const bool size_may_differ = check_size_may_differ(event);
    const uint64_t hash = hash_of(terms, size_may_differ);
    const uint32_t sized = size_may_differ ? sim_load(&sim_self.cores[0].sized_allocations) : 0;

    barrier = sim_barrier_get(&event->set, event->set_key);
    sim_u64 word = __atomic_load_n(&barrier->agreement, __ATOMIC_RELAXED), next;
    const uint32_t round = word & ROUND_MASK;
    if (published)
        published->round = round;
    else
        publish(event, terms, round);
    /* The exchange releases this member's signature to later members, and acquires earlier ones. */
    do
        next = with_arrival(word, hash, event->set.size);
    while (!__atomic_compare_exchange_n(&barrier->agreement, &word, next, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED));

    if (!(word & ARRIVALS_MASK)) /* the first: interrupt any members that are in a barrier */
        sim_eventcount_notify(&barrier->released);
    if (word & MISMATCHED) /* another member is writing the report */
        sim_wait(SIM_OWN_WAIT(SIM_WAIT_BARRIER, never, NULL));
    if (next & MISMATCHED)
        check_refuse_disagreement(event, round);
    if (event->kind == SIM_EVENT_COLLECT && !(next & ARRIVALS_MASK))
        check_collect(event, round);
    if (size_may_differ && !(next & ARRIVALS_MASK))
        publish_largest(event, round);
    if (size_may_differ)
        await_largest(sized);
}

void check_agreement_begin(const struct sim_event *event)
{
    if (event->set.size <= 1)
        return;
    const bool is_barrier = event->kind == SIM_EVENT_BARRIER || event->kind == SIM_EVENT_SYNC ||
                            event->kind == SIM_EVENT_FINALIZE;
    if (!is_barrier || !sim_self.central_barrier) {
        announce(event);
        return;
    }
    sim_call.barrier_is_interruptible = true;
    if (!__libc_single_threaded) { /* for the PE's other threads to see */
        sim_u64 terms[CHECK_TERMS];
        check_terms_of(event, terms);
        publish(event, terms, 0);
    }
}

void check_agreement_end(void)
{
    if (sim_call.barrier_was_interrupted) /* this will not match, so it ends in a report */
        announce(sim_call.event);
    sim_call.barrier_is_interruptible = false;
    sim_call.largest_allocation = 0;
    if (published)
        sim_store(&published->state,
                  published->state + (SIM_SIGNATURE_USE - SIM_SIGNATURE_PUBLISHED));
    sim_barrier_put(barrier);
    published = NULL;
    barrier = NULL;
}
