#include "sim/tools/check/signature.h"

#include "sim/pe/finding.h"
#include "sim/util/atomic.h"

#define IN_HEAP (UINT64_C(1) << 62)
#define IN_PROGRAM (UINT64_C(1) << 60) /* plus an offset, which is negative for a constant */

uint64_t check_term_of(const void *address)
{
    if (sim_region_has(&sim_self.heap, address))
        return IN_HEAP + ((uintptr_t)address - sim_self.heap.begin);
    return address ? IN_PROGRAM + (uintptr_t)address - sim_self.globals[0].begin : 0;
}

const void *check_address_of(uint64_t term)
{
    if (term >= IN_HEAP)
        return (void *)(uintptr_t)(term - IN_HEAP + sim_self.heap.begin);
    return term ? (void *)(uintptr_t)(term - IN_PROGRAM + sim_self.globals[0].begin) : NULL;
}

/* The kind, and above it what tells the routines of one kind apart. */
static uint64_t routine_of(const struct sim_event *event)
{
    if (event->kind == SIM_EVENT_SYNC || event->kind == SIM_EVENT_FINALIZE)
        return SIM_EVENT_BARRIER;
    const uint64_t form =
        event->kind == SIM_EVENT_TEAM_SPLIT ? event->split.team_count : event->flags;
    return event->kind | form << 32;
}

void check_terms_of(const struct sim_event *event, sim_u64 terms[CHECK_TERMS])
{
    size_t count = event->kind == SIM_EVENT_FINALIZE ? 0 : event->count;
    int64_t root = event->pe, dest_stride = 0, source_stride = 0;
    if (event->kind == SIM_EVENT_ALLOCATE || event->kind == SIM_EVENT_REALLOCATE) {
        count = size_multiply(event->allocation.count, event->allocation.size);
        dest_stride = (ptrdiff_t)event->allocation.alignment;
    } else if (event->kind == SIM_EVENT_TEAM_SPLIT) {
        const struct sim_set *const triplet = &event->split.triplet;
        count = (size_t)(event->split.team_count == 2 ? event->split.xrange : triplet->size);
        root = triplet->start;
        dest_stride = triplet->stride;
    } else if (event->kind == SIM_EVENT_ALLTOALL) {
        dest_stride = event->dest_stride;
        source_stride = event->source_stride;
    }
    const bool has_dest =
        count > 0 || event->kind == SIM_EVENT_FREE || event->kind == SIM_EVENT_COLLECT;
    terms[CHECK_ROUTINE] = routine_of(event);
    terms[CHECK_COUNT] = count;
    terms[CHECK_ROOT] = (uint64_t)root;
    terms[CHECK_DEST_STRIDE] = (uint64_t)dest_stride;
    terms[CHECK_SOURCE_STRIDE] = (uint64_t)source_stride;
    terms[CHECK_DEST] = has_dest ? check_term_of(event->dest) : 0;
    terms[CHECK_SOURCE] = count > 0 ? check_term_of(event->source) : 0;
}

bool check_read_signature(const struct sim_signature *signature, struct sim_signature *copy)
{
    const uint32_t state = sim_load(&signature->state);
    if (state % SIM_SIGNATURE_USE != SIM_SIGNATURE_PUBLISHED)
        return false;
    *copy = *signature;
    copy->routine[sizeof copy->routine - 1] = '\0';
    /* Pairs with the fence in try_claim: if the copy is torn, the state has changed. */
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return sim_load(&signature->state) == state;
}

const struct sim_signature *check_used_signature(uint32_t slot, uint32_t index)
{
    /* The thread that takes the last signature gets here, as it looks at those of the others. */
    if (index >= sim_self.segment.header->thread_records) {
        sim_finding(SIM_FINDING_CONCURRENT_COLLECTIVES,
                    "%u threads of one PE are in collectives at once: any further calls are not "
                    "fully checked",
                    index);
        return NULL;
    }
    const struct sim_signature *const signature =
        &sim_thread_record(&sim_self.segment, slot, index)->signature;
    /* The state alone comes round to 0 again. */
    return sim_load(&signature->state) != 0 || signature->routine_address != 0 ? signature : NULL;
}

bool check_signature_of(const struct sim_event *event, int rank, uint32_t round,
                        struct sim_signature *copy)
{
    const uint32_t slot = sim_slot_of(sim_set_member(&event->set, rank));
    const struct sim_signature *signature;
    for (uint32_t i = 0; (signature = check_used_signature(slot, i)); i++)
        if (check_read_signature(signature, copy) && copy->round == round &&
            copy->key == event->set_key && memcmp(&copy->set, &event->set, sizeof copy->set) == 0)
            return true;
    return false;
}
