/* Signals: a put, then an atomic on the same PE, which cannot pass it. */
#include "libshmem/portable/atomic.h"
#include "libshmem/portable/transfer.h"

void osh_put_signal(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                    sim_flags flags, const struct osh_signal *signal)
{
    const int operation = signal->operation == OSH_SIGNAL_SET   ? SIM_SET
                          : signal->operation == OSH_SIGNAL_ADD ? SIM_ADD
                                                                : SIM_FETCH;
    struct sim_event event = osh_transfer_event(SIM_EVENT_PUT, ctx, dest, source, count, pe, flags);
    event.signal = signal->address;
    event.signal_op = operation;
    port_begin(&event);
    osh_put_run(ctx, dest, source, count, pe, flags);
    const struct osh_atomic_job job = {.value = signal->value,
                                       .at = port_offset_of(signal->address),
                                       .pe = osh_ctx_target(ctx, pe),
                                       .flags =
                                           sizeof(uint64_t) | SIM_UNSIGNED | (sim_flags)operation};
    osh_atomic_issue(ctx, &job);
    port_end(&event, 0);
}

uint64_t osh_signal_fetch(const uint64_t *address)
{
    uint64_t value;
    osh_atomic(SIM_CTX_DEFAULT, address, NULL, &value, port_my_pe(),
               sizeof value | SIM_UNSIGNED | SIM_SIGNAL | SIM_FETCH);
    return value;
}
