#include "libshmem/portable/atomic.h"

#include "libshmem/portable/transfer.h"

static bool took_lock_word(void *pe)
{
    return port_testset(*(const int *)pe);
}

/* Earlier writes to the PE land first: the last release, and whatever the atomic must see. */
void osh_lock_word_await(int pe)
{
    osh_drain(pe);
    port_wait_remote(took_lock_word, &pe);
}

/* The release follows the atomic's own write to the same core, so it cannot arrive before it. */
void osh_lock_word_release_posted(int pe)
{
    osh_mark_dirty(pe);
    port_release(pe);
}

static uint64_t perform(const struct osh_atomic_job *job)
{
    return osh_atomic_perform(job);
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
    const struct osh_atomic_job job =
        osh_atomic_job_of(dest, operands, fetched, osh_ctx_target(ctx, pe), flags);
    osh_atomic_issue(ctx, &job);
    port_end(&event, 0);
}

void osh_atomic(osh_ctx ctx, const void *dest, const void *operands, void *fetched, int pe,
                sim_flags flags)
{
    if (!port_fast_atomic(ctx, dest, operands, fetched, pe, flags))
        atomic_with_event(ctx, dest, operands, fetched, pe, flags);
}
