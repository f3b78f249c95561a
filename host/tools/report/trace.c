#include "host/tools/report/trace.h"

#include <errno.h>
#include <stddef.h>
#include <string.h>

#include "host/tools/report/image.h"
#include "host/tools/report/registers.h"
#include "host/tools/report/tracee.h"
#include "sim/abi/stack.h"
#include "sim/util/string.h"

static int add_frame(Dwfl_Frame *frame, void *argument)
{
    struct report_trace *trace = argument;
    Dwarf_Addr address;
    bool exact;
    if (!dwfl_frame_pc(frame, &address, &exact))
        return DWARF_CB_ABORT;
    /* Below the top, only a signal's trampoline and the frame under it have exact addresses. */
    if (exact && trace->count > 0 &&
        (!trace->interrupted || trace->interrupted == trace->count - 1))
        trace->interrupted = trace->count;
    trace->addresses[trace->count++] = exact ? address : address - 1;
    trace->is_cut = trace->count == REPORT_TRACE_DEPTH;
    return trace->is_cut ? DWARF_CB_ABORT : DWARF_CB_OK;
}

void report_trace_stopped(struct report_trace *trace, struct report_symbols *symbols, pid_t thread)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = report_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    if (!session)
        return;
    report_add_modules(symbols, thread, session);
    if (dwfl_report_end(session, NULL, NULL) == 0 &&
        dwfl_linux_proc_attach(session, thread, true) == 0)
        dwfl_getthread_frames(session, thread, add_frame, trace);
    dwfl_end(session);
}

/*
 * The way down from a handler may be impassable: clone has no unwind table, nor has the 32-bit
 * trampoline of some kernels. So the thread is put back, for a moment, where the signal found it.
 */
static bool unwind_from_context(struct report_symbols *symbols, pid_t thread, uint64_t context,
                                struct report_trace *trace)
{
#ifdef REPORT_KNOWS_REGISTERS
    struct report_cpu actual;
    if (!report_registers_get(&actual, thread))
        return false;
    struct report_cpu then = actual;
    uint64_t pc;
    if (!report_registers_from_context(&then, thread, context, &pc))
        return false;
    /* A call through a bad pointer has left nothing but its return address. */
    if (!report_locate(symbols, thread, &(uint64_t){pc})) {
        trace->addresses[trace->count++] = pc;
        report_registers_undo_call(&then, thread);
    }
    report_registers_set(&then, thread);
    report_trace_stopped(trace, symbols, thread);
    report_registers_set(&actual, thread);
    trace->interrupted = 0;
    return true;
#else
    (void)symbols, (void)thread, (void)context, (void)trace;
    return false;
#endif
}

const char *report_trace_thread(struct report_trace *trace, struct report_symbols *symbols,
                                pid_t thread, uint64_t context)
{
    static struct sim_string failure;
    *trace = (struct report_trace){0};
    int signal_due = 0;
    if (!report_tracee_stop(thread, &signal_due)) {
        failure = sim_format("cannot trace the process: %s", strerror(errno));
        return failure.text;
    }
    if (!context || !unwind_from_context(symbols, thread, context, trace))
        report_trace_stopped(trace, symbols, thread);
    report_tracee_release(thread, signal_due);
    if (context)
        report_trace_drop(trace, trace->interrupted);
    return trace->count == 0 ? dwfl_errmsg(-1) : NULL;
}

bool report_trace_kept(struct report_trace *trace, pid_t pid, uint64_t address)
{
    struct sim_stack stack;
    *trace = (struct report_trace){0};
    if (!report_tracee_read(pid, address, &stack, sizeof stack))
        return false;
    for (; trace->count < SIM_STACK_DEPTH && stack.returns[trace->count]; trace->count++)
        trace->addresses[trace->count] = stack.returns[trace->count] - 1;
    trace->is_cut = trace->count == SIM_STACK_DEPTH;
    return true;
}

void report_trace_drop(struct report_trace *trace, size_t frames)
{
    trace->count -= frames;
    trace->interrupted = trace->interrupted > frames ? trace->interrupted - frames : 0;
    memmove(trace->addresses, trace->addresses + frames, trace->count * sizeof *trace->addresses);
}

bool report_trace_from_call(struct report_trace *trace, struct report_symbols *symbols, pid_t pid,
                            uint64_t site, const char *routine)
{
    size_t inner = 0;
    while (inner < trace->count && trace->addresses[inner] != site - 1)
        inner++;
    if (inner == trace->count)
        return false;
    report_trace_drop(trace, inner);
    trace->is_from_call = true;
    /* A function that ends by jumping to the routine has left no frame of its own. */
    const uint64_t call = report_call(symbols, pid, site, routine);
    if (call != site - 1 && trace->count < REPORT_TRACE_DEPTH) {
        memmove(trace->addresses + 1, trace->addresses, trace->count++ * sizeof *trace->addresses);
        trace->addresses[0] = call;
    }
    return true;
}
