/* Signals: a put, then an atomic on the same PE, which cannot pass it. */
#include "libshmem/core/atomic.h"
#include "libshmem/core/transfer.h"

void core_put_signal(core_ctx ctx, void *dest, const void *source, size_t count, int pe,
                     sim_how how, const struct core_signal *signal)
{
    const int operation = signal->operation == CORE_SIGNAL_SET   ? SIM_SET
                          : signal->operation == CORE_SIGNAL_ADD ? SIM_ADD
                                                                 : SIM_FETCH;
    struct sim_event event = core_transfer_event(SIM_EVENT_PUT, ctx, dest, source, count, pe, how);
    event.signal = signal->address;
    event.signal_op = operation;
    port_begin(&event);
    core_put_run(ctx, dest, source, count, pe, how);
    const struct core_atomic_job job = {.value = signal->value,
                                        .at = port_offset_of(signal->address),
                                        .pe = core_ctx_target(ctx, pe),
                                        .how =
                                            sizeof(uint64_t) | SIM_UNSIGNED | (sim_how)operation};
    core_atomic_issue(ctx, &job);
    port_end(&event, 0);
}

uint64_t core_signal_fetch(const uint64_t *address)
{
    uint64_t value;
    core_atomic(SIM_CTX_DEFAULT, address, NULL, &value, port_my_pe(),
                sizeof value | SIM_UNSIGNED | SIM_FETCH);
    return value;
}
