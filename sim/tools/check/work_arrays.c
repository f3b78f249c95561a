/*
 * An active set's pSync and pWrk. This library makes little use of them, so what is wrong with them
 * works here and fails on others.
 */
#include "sim/tools/check/check.h"

#include "sim/util/atomic.h"
#include "sim/util/hash.h"

enum {
    REMEMBERED = 64
};

/* The thread's last collective on an active set, if it has not communicated since. */
static SIM_THREAD_LOCAL struct {
    const void *psync, *site;
    const char *routine;
    struct sim_set set;
    bool is_barrier;
    const uint32_t *fast_path_pes; /* which it does without, so that its next call is seen */
} last;

/* Such a fault comes again in every round of a loop, and writing its report costs a call's time. */
static bool is_new(enum sim_finding finding, const void *array)
{
    static uintptr_t seen[REMEMBERED];
    const uintptr_t terms[] = {finding, (uintptr_t)sim_call_site(), (uintptr_t)array};
    const uintptr_t hash = (uintptr_t)sim_hash(0, terms, sizeof terms);
    return __atomic_exchange_n(&seen[hash % REMEMBERED], hash, __ATOMIC_RELAXED) != hash;
}

static void check_size(const struct check_buffer *array, size_t room, const char *rule)
{
    if (room / array->size < array->count && is_new(SIM_FINDING_WORK_SIZE, array->address))
        sim_call_finding(SIM_FINDING_WORK_SIZE,
                         "%s has room for %zu of the %zu elements that it needs: %s\n  it is %s",
                         array->name, room / array->size, array->count, rule,
                         sim_say_variable(array->address, SIZE_MAX).text);
}

/* In the tree, a member that is ahead may have written to this PE's flags already. */
static void check_psync_is_set(const struct check_buffer *psync, size_t room)
{
    const uint8_t *const bytes = psync->address;
    const size_t end =
        room == SIZE_MAX ? SIM_SYNC_BYTES : size_min(room, check_buffer_bytes(psync));
    size_t at = sim_self.central_barrier ? 0 : SIM_SYNC_BYTES;
    while (at < end && bytes[at] == 0)
        at++;
    if (at < end && is_new(SIM_FINDING_PSYNC_VALUE, bytes))
        sim_call_finding(SIM_FINDING_PSYNC_VALUE,
                         "not every element of pSync is SHMEM_SYNC_VALUE\n  it is %s\n"
                         "  set them all, and synchronize, before its first use",
                         sim_say_variable(bytes, SIZE_MAX).text);
}

static bool is_barrier(const struct sim_event *event)
{
    return event->kind == SIM_EVENT_BARRIER || event->kind == SIM_EVENT_SYNC;
}

/*
 * Certain only if this PE can have told nobody that it has left its last call: not through the
 * library, nor by a pointer into another PE. --race finds the other cases.
 */
static bool reuses_psync(const struct sim_event *event)
{
    const bool repeats_barrier = last.is_barrier && is_barrier(event) &&
                                 memcmp(&last.set, &event->set, sizeof last.set) == 0;
    return event->psync == last.psync && !repeats_barrier && event->set.size > 1 &&
           !sim_load(&sim_self.cores[0].raw_stores) && !check_other_threads_may_call();
}

void check_psync(const struct sim_event *event)
{
    /* The call's own site is the outer one only in Fortran, whose pSync is of default integers. */
    const struct check_buffer psync = {.name = "pSync",
                                       .address = event->psync,
                                       .count = SIM_SYNC_ELEMENTS,
                                       .size = sim_call.outer_site ? sizeof(int) : sizeof(long)};
    check_symmetric(&(struct check_buffer){.name = psync.name,
                                           .address = psync.address,
                                           .count = SIM_SYNC_BYTES,
                                           .size = 1,
                                           .alignment = sizeof(uint32_t),
                                           .written = true,
                                           .is_work_array = true});
    const size_t room = check_room(psync.address);
    check_size(&psync, room, "SHMEM_SYNC_SIZE");
    check_psync_is_set(&psync, room);
    if (reuses_psync(event) && is_new(SIM_FINDING_PSYNC_REUSE, psync.address))
        sim_call_finding(SIM_FINDING_PSYNC_REUSE,
                         "other PEs may still be using pSync in %s\n  it is %s\n"
                         "  put a barrier between the calls, or use two arrays by turns",
                         sim_say_call(sim_self.pe, last.routine, (uintptr_t)last.site).text,
                         sim_say_variable(psync.address, SIZE_MAX).text);
}

void check_pwrk(const struct sim_event *event)
{
    check_symmetric(
        &(struct check_buffer){.name = "pWrk", .address = sim_call.work, .count = 1, .size = 1});
    const struct check_buffer pwrk = {.name = "pWrk",
                                      .address = sim_call.work,
                                      .count =
                                          size_max(event->count / 2 + 1, SIM_LEAST_WORK_ELEMENTS),
                                      .size = sim_element_size(event->flags)};
    check_size(&pwrk, check_room(pwrk.address),
               pwrk.count > SIM_LEAST_WORK_ELEMENTS ? "nreduce / 2 + 1"
                                                    : "SHMEM_REDUCE_MIN_WRKDATA_SIZE");
}

void check_note_psync(const struct sim_event *event)
{
    static const uint32_t no_pes;
    if (!event->psync && (!last.psync || event->kind == SIM_EVENT_QUERY ||
                          event->kind == SIM_EVENT_FENCE || event->kind == SIM_EVENT_QUIET))
        return;
    if (last.psync)
        sim_call.fast_path_pes = last.fast_path_pes;
    last.psync = event->set.size > 1 ? event->psync : NULL;
    if (!last.psync)
        return;
    last.site = sim_call_site();
    last.routine = sim_call_routine();
    last.set = event->set;
    last.is_barrier = is_barrier(event);
    last.fast_path_pes = sim_call.fast_path_pes;
    sim_call.fast_path_pes = &no_pes;
}
