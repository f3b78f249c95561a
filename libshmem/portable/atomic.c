#include "libshmem/portable/atomic.h"

#include "libshmem/portable/scalar.h"
#include "libshmem/portable/transfer.h"

static bool took_lock_word(void *pe)
{
    return port_testset(*(const int *)pe);
}

void osh_lock_word_await(int pe)
{
    port_wait_remote(took_lock_word, &pe);
}

static inline uint64_t perform(const struct osh_atomic_job *job)
{
    const size_t size = sim_element_size(job->flags) == 8 ? 8 : 4;
    uint64_t old = 0;
    osh_lock_word_take(job->pe);
    port_get(SIM_CTX_LIBRARY, job->pe, osh_low_bytes(&old, size), job->at, size);
    uint64_t value = sim_atomic_result(job->flags, old, job->value, job->condition);
    if (value != old)
        port_put(SIM_CTX_LIBRARY, job->pe, job->at, osh_low_bytes(&value, size), size);
    osh_lock_word_release(job->pe);
    if (job->fetched) {
        osh_store_scalar(job->fetched, old, size);
        osh_drain(job->pe); /* one that returns a value has happened, for every observer */
    }
    return old;
}

static void perform_deferred(const void *job)
{
    perform(job);
}

void osh_atomic_issue(osh_ctx ctx, const struct osh_atomic_job *job)
{
    const bool awaited = job->fetched && !(job->flags & SIM_NONBLOCKING);
    if (!awaited && port_defer(ctx, job->pe, perform_deferred, job, sizeof *job))
        return;
    const uint64_t old = perform(job);
    if (job->fetched)
        port_polled((uintptr_t)job->at + (uintptr_t)job->pe, old);
}

PORT_SLOW_PATH static void atomic_with_event(osh_ctx ctx, const void *dest, const void *operands,
                                             void *fetched, int pe, sim_flags flags)
{
    struct sim_event event =
        osh_transfer_event(SIM_EVENT_ATOMIC, ctx, dest, operands, 1, pe, flags);
    event.fetched = fetched;
    port_begin(&event);
    const size_t size = sim_element_size(flags) == 8 ? 8 : 4;
    const bool conditional = (flags & SIM_OP_MASK) == SIM_COMPARE_SWAP;
    const struct osh_atomic_job job = {
        .value = operands ? port_load_own(operands, size) : 0,
        .condition =
            operands && conditional ? port_load_own((const char *)operands + size, size) : 0,
        .at = port_offset_of(dest),
        .fetched = fetched,
        .pe = osh_ctx_target(ctx, pe),
        .flags = flags};
    osh_atomic_issue(ctx, &job);
    port_end(&event, 0);
}

void osh_atomic(osh_ctx ctx, const void *dest, const void *operands, void *fetched, int pe,
                sim_flags flags)
{
    if (!port_fast_atomic(ctx, dest, operands, fetched, pe, flags))
        atomic_with_event(ctx, dest, operands, fetched, pe, flags);
}
