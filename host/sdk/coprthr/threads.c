/* Running a function on the cores. The chip runs one at a time. */
#include <errno.h>

#include "host/sdk/coprthr/device.h"
#include "host/sdk/coprthr/launch.h"
#include "sim/util/atomic.h"

enum {
    POLL_MICROSECONDS = 500,
    POLLS_PER_CALL = 200, /* a call to the daemon shows that it still lives */
};

struct coprthr_thread {
    host_core_mask mask;
    int result;
};

static struct coprthr_thread thread;

void coprthr_cancel(const char *caller)
{
    if (thread.mask)
        hal_reset(caller, thread.mask);
    thread.mask = 0;
}

/* EBUSY while they run. */
static int outcome(host_core_mask mask)
{
    int result = 0;
    for (host_core_mask rest = mask; rest; rest &= rest - 1) {
        const struct sim_core *core = &hal_board.segment.cores[host_first_slot(rest)];
        if (sim_load(&core->state) != SIM_CORE_EXITED)
            result = EBUSY;
        else if (sim_load(&core->abort_reason) != SIM_ABORT_NONE && core->abort_status != 0)
            return ECANCELED;
    }
    return result;
}

static int finish(const char *caller)
{
    if (!thread.mask)
        return thread.result;
    for (unsigned polls = 1; (thread.result = outcome(thread.mask)) == EBUSY; polls++) {
        if (polls % POLLS_PER_CALL == 0 && hal_tell(caller, "flush") != E_OK) {
            thread = (struct coprthr_thread){.result = ECANCELED};
            return thread.result;
        }
        hal_nap(POLL_MICROSECONDS);
    }
    coprthr_cancel(caller);
    hal_tell(caller, "flush");
    return thread.result;
}

static int start(const char *caller, int dd, unsigned count, coprthr_sym_t function,
                 coprthr_mem_t argument)
{
    if (!coprthr_is_open(caller, dd))
        return EBADF;
    const struct sim_header *header = hal_board.segment.header;
    if (!function || count == 0 || count > header->rows * header->cols) {
        hal_fail(caller, "it takes a function, and from 1 to %u threads",
                 header->rows * header->cols);
        return EINVAL;
    }
    finish(caller);
    const uint32_t cols = count < header->cols ? count : header->cols;
    const struct sim_workgroup group = {0, (count + cols - 1) / cols, cols, count};
    host_core_mask mask = 0;
    for (uint32_t pe = 0; pe < count; pe++)
        mask |= host_mask_of_slot(sim_slot_of_pe(header, &group, pe));
    if (hal_load(caller, function->path, &group, mask) != E_OK)
        return EAGAIN;
    const struct coprthr_launch launch = {argument ? (uint32_t)argument->address : 0,
                                          function->address};
    for (host_core_mask rest = mask; rest; rest &= rest - 1)
        hal_copy_out(hal_window(host_first_slot(rest)) + COPRTHR_LAUNCH_AT, &launch, sizeof launch);
    thread.mask = mask;
    fflush(stdout); /* so that what the host has printed comes first */
    return hal_start(caller, mask, mask) == E_OK ? 0 : EAGAIN;
}

int coprthr_dexec(int dd, unsigned count, coprthr_sym_t function, void *argument, int flags)
{
    (void)flags;
    return start(__func__, dd, count, function, argument ? *(coprthr_mem_t *)argument : NULL);
}

int coprthr_ncreate(unsigned count, coprthr_td_t *td, coprthr_attr_t *attr, coprthr_sym_t function,
                    void *argument)
{
    const int result = start(__func__, attr ? attr->device : -1, count, function,
                             argument ? *(coprthr_mem_t *)argument : NULL);
    if (td)
        *td = result == 0 ? &thread : NULL;
    return result;
}

int coprthr_join(coprthr_td_t td, void **status)
{
    if (status)
        *status = NULL;
    if (td == &thread)
        return finish(__func__);
    hal_fail(__func__, "that thread was never started");
    return ESRCH;
}

int coprthr_dwait(int dd)
{
    return coprthr_is_open(__func__, dd) ? finish(__func__) : EBADF;
}

int coprthr_mpiexec(int dd, unsigned count, coprthr_sym_t function, const void *arguments,
                    size_t size, int flags)
{
    coprthr_mem_t copy = coprthr_dmalloc(dd, size, flags);
    if (!copy)
        return ENOMEM;
    coprthr_dwrite(dd, copy, 0, arguments, size, COPRTHR_E_WAIT);
    int result = start(__func__, dd, count, function, copy);
    if (result == 0)
        result = finish(__func__);
    coprthr_dfree(dd, copy);
    return result;
}

int coprthr_attr_init(coprthr_attr_t *attr)
{
    if (attr)
        *attr = (coprthr_attr_t){.device = -1, .detach_state = COPRTHR_CREATE_JOINABLE};
    return attr ? 0 : EINVAL;
}

int coprthr_attr_destroy(coprthr_attr_t *attr)
{
    return coprthr_attr_init(attr);
}

int coprthr_attr_setdetachstate(coprthr_attr_t *attr, int state)
{
    if (!attr || (state != COPRTHR_CREATE_JOINABLE && state != COPRTHR_CREATE_DETACHED))
        return EINVAL;
    attr->detach_state = state;
    return 0;
}

int coprthr_attr_setdevice(coprthr_attr_t *attr, int dd)
{
    if (attr)
        attr->device = dd;
    return attr ? 0 : EINVAL;
}
