#include "libshmem/core/atomic.h"

#include "libshmem/core/scalar.h"
#include "libshmem/core/transfer.h"

static bool took_lock_word(void *pe)
{
    return port_testset(*(const int *)pe);
}

void core_lock_word_await(int pe)
{
    port_wait_remote(took_lock_word, &pe);
}

static inline uint64_t perform(const struct core_atomic_job *job)
{
    const size_t size = sim_element_size(job->how) == 8 ? 8 : 4;
    uint64_t old = 0;
    core_lock_word_take(job->pe);
    port_get(SIM_CTX_LIBRARY, job->pe, core_low_bytes(&old, size), job->at, size);
    uint64_t value = sim_atomic_result(job->how, old, job->value, job->condition);
    if (value != old)
        port_put(SIM_CTX_LIBRARY, job->pe, job->at, core_low_bytes(&value, size), size);
    core_lock_word_release(job->pe);
    if (job->fetched) {
        core_store_scalar(job->fetched, old, size);
        core_drain(job->pe); /* one that returns a value has happened, for every observer */
    }
    return old;
}

static void perform_postponed(const void *job)
{
    perform(job);
}

void core_atomic_issue(core_ctx ctx, const struct core_atomic_job *job)
{
    const bool awaited = job->fetched && !(job->how & SIM_NONBLOCKING);
    if (!awaited && port_postpone(ctx, job->pe, perform_postponed, job, sizeof *job))
        return;
    const uint64_t old = perform(job);
    if (job->fetched)
        port_polled((uintptr_t)job->at + (uintptr_t)job->pe, old);
}

PORT_OFF_SHORTCUT static void atomic_fully(core_ctx ctx, const void *dest, const void *operands,
                                           void *fetched, int pe, sim_how how)
{
    struct sim_event event = core_transfer_event(SIM_EVENT_ATOMIC, ctx, dest, operands, 1, pe, how);
    event.fetched = fetched;
    port_begin(&event);
    const size_t size = sim_element_size(how) == 8 ? 8 : 4;
    const bool conditional = (how & SIM_OP_MASK) == SIM_COMPARE_SWAP;
    const struct core_atomic_job job = {
        .value = operands ? port_load_own(operands, size) : 0,
        .condition =
            operands && conditional ? port_load_own((const char *)operands + size, size) : 0,
        .at = port_offset_of(dest),
        .fetched = fetched,
        .pe = core_ctx_target(ctx, pe),
        .how = how};
    core_atomic_issue(ctx, &job);
    port_end(&event, 0);
}

void core_atomic(core_ctx ctx, const void *dest, const void *operands, void *fetched, int pe,
                 sim_how how)
{
    if (!port_atomic_directly(ctx, dest, operands, fetched, pe, how))
        atomic_fully(ctx, dest, operands, fetched, pe, how);
}
