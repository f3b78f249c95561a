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

static inline uint64_t modified(uint64_t old, const struct core_atomic_job *job)
{
    const sim_how operation = job->how & SIM_OP_MASK;
    if (operation == SIM_ADD)
        return old + job->value;
    if (operation == SIM_AND)
        return old & job->value;
    if (operation == SIM_OR)
        return old | job->value;
    if (operation == SIM_XOR)
        return old ^ job->value;
    if (operation == SIM_SET || (operation == SIM_COMPARE_SWAP && old == job->condition))
        return job->value;
    return old;
}

static inline uint64_t perform(const struct core_atomic_job *job)
{
    const size_t size = sim_element_size(job->how) == 8 ? 8 : 4;
    uint64_t old = 0;
    core_lock_word_take(job->pe);
    port_get(SIM_CTX_LIBRARY, job->pe, core_low_bytes(&old, size), job->at, size);
    uint64_t value = modified(old, job);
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

static inline void issue(core_ctx ctx, const void *dest, const void *operands, void *fetched,
                         int pe, sim_how how)
{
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
}

__attribute__((noinline)) static void issue_observed(core_ctx ctx, const void *dest,
                                                     const void *operands, void *fetched, int pe,
                                                     sim_how how)
{
    struct sim_event event = core_transfer_event(SIM_EVENT_ATOMIC, ctx, dest, operands, 1, pe, how);
    event.fetched = fetched;
    port_begin(&event);
    issue(ctx, dest, operands, fetched, pe, how);
    port_end(&event, 0);
}

void core_atomic(core_ctx ctx, const void *dest, const void *operands, void *fetched, int pe,
                 sim_how how)
{
    if (port_unobserved(ctx, pe, dest, fetched ? fetched : operands, 1, sim_element_size(how)))
        issue(ctx, dest, operands, fetched, pe, how);
    else
        issue_observed(ctx, dest, operands, fetched, pe, how);
}
