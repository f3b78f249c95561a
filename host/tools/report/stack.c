#include "host/tools/report/stack.h"

#include <errno.h>
#include <inttypes.h>
#include <stddef.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "host/tools/report/image.h"
#include "host/tools/report/places.h"

enum {
    MOST_FRAMES = 256,
    MOST_LINES = 24,
    STOP_PATIENCE_MS = 2000
};

struct trace {
    size_t count;
    size_t interrupted; /* the first frame that a signal interrupted, or 0 */
    uint64_t addresses[MOST_FRAMES];
};

/* libdw could attach by itself, but with SIGSTOP, and it would reap a core that dies meanwhile. */
static bool stop_thread(pid_t thread, int *signal_due)
{
    if (ptrace(PTRACE_SEIZE, thread, NULL, NULL) != 0 ||
        ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) != 0)
        return false;
    for (int waited = 0; waited < STOP_PATIENCE_MS * 10; waited++) {
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)thread, &info, WSTOPPED | WNOHANG | __WALL) != 0)
            return false;
        if (info.si_pid) {
            *signal_due = info.si_status >> 8 ? 0 : info.si_status;
            return true;
        }
        usleep(100);
    }
    errno = ETIMEDOUT;
    return false;
}

static int add_frame(Dwfl_Frame *frame, void *argument)
{
    struct trace *trace = argument;
    Dwarf_Addr address;
    bool exact;
    if (!dwfl_frame_pc(frame, &address, &exact))
        return DWARF_CB_ABORT;
    /* Below the top, only a signal's trampoline and the frame under it have exact addresses. */
    if (exact && trace->count > 0 &&
        (!trace->interrupted || trace->interrupted == trace->count - 1))
        trace->interrupted = trace->count;
    trace->addresses[trace->count++] = exact ? address : address - 1;
    return trace->count < MOST_FRAMES ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static void unwind(struct report_symbols *symbols, pid_t thread, struct trace *trace)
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
                                struct trace *trace)
{
#ifdef __x86_64__
    enum {
        I386_CODE_SEGMENT = 0x23
    };
    static const struct layout {
        uint64_t mask;
        size_t frame_at, stack_at, code_at;
    } narrow = {UINT32_MAX, 44, 48, 76},
      native = {UINT64_MAX, offsetof(ucontext_t, uc_mcontext.gregs[REG_RBP]),
                offsetof(ucontext_t, uc_mcontext.gregs[REG_RSP]),
                offsetof(ucontext_t, uc_mcontext.gregs[REG_RIP])};
    struct user_regs_struct actual;
    if (ptrace(PTRACE_GETREGS, thread, NULL, &actual) != 0)
        return false;
    const struct layout *in = actual.cs == I386_CODE_SEGMENT ? &narrow : &native;
    struct user_regs_struct then = actual;
    then.rbp = in->mask & (uint64_t)ptrace(PTRACE_PEEKDATA, thread, context + in->frame_at, NULL);
    then.rsp = in->mask & (uint64_t)ptrace(PTRACE_PEEKDATA, thread, context + in->stack_at, NULL);
    then.rip = in->mask & (uint64_t)ptrace(PTRACE_PEEKDATA, thread, context + in->code_at, NULL);
    /* A call through a bad pointer has left nothing but its return address. */
    uint64_t code = then.rip;
    if (!report_locate(symbols, thread, &code)) {
        trace->addresses[trace->count++] = then.rip;
        then.rip = (in->mask & (uint64_t)ptrace(PTRACE_PEEKDATA, thread, then.rsp, NULL)) - 1;
        then.rsp += in == &native ? sizeof(uint64_t) : sizeof(uint32_t);
    }
    ptrace(PTRACE_SETREGS, thread, NULL, &then);
    unwind(symbols, thread, trace);
    ptrace(PTRACE_SETREGS, thread, NULL, &actual);
    trace->interrupted = 0;
    return true;
#else
    (void)symbols, (void)thread, (void)context, (void)trace;
    return false;
#endif
}

static void print_place(FILE *out, const struct report_place *place,
                        const struct report_image *image, uint64_t address)
{
    fputs("    ", out);
    if (place->function)
        report_print_symbol(out, place->function);
    else
        fprintf(out, "%s%s0x%" PRIx64, image ? image->name : "", image ? "+" : "", address);
    if (place->file)
        fprintf(out, " at %s:%d", place->file, place->line);
    else if (image && place->function)
        fprintf(out, " in %s", image->name);
    fputc('\n', out);
}

static bool is_named(const char *function, const char *prefix)
{
    return function && strncmp(function, prefix, strlen(prefix)) == 0;
}

static bool is_outermost(const char *function)
{
    return function && (!strcmp(function, "main") || !strcmp(function, "MAIN__"));
}

static size_t places_of(struct report_symbols *symbols, pid_t thread, uint64_t *address,
                        struct report_image **image, struct report_place *places)
{
    *image = report_locate(symbols, thread, address);
    places[0] = (struct report_place){0};
    return *image ? report_image_places(*image, *address, places) : 1;
}

/* The library's entry point stands for all that it called. Returns its frame, or `first`. */
static size_t skip_library(FILE *out, struct report_symbols *symbols, pid_t thread,
                           const struct trace *trace, size_t first)
{
    for (size_t i = first; i < trace->count && i < first + MOST_LINES; i++) {
        struct report_place places[REPORT_INLINE_DEPTH];
        struct report_image *image;
        uint64_t address = trace->addresses[i];
        const char *function =
            places[places_of(symbols, thread, &address, &image, places) - 1].function;
        if (is_named(function, "sim_tick_") && trace->interrupted > i)
            return trace->interrupted; /* a spinning core, caught as it lets others run */
        if (is_named(function, "pshmem"))
            function++;
        if (is_named(function, "shmem_")) {
            fprintf(out, "    %s\n", function);
            return i + 1;
        }
    }
    return first;
}

static void print_trace(FILE *out, struct report_symbols *symbols, pid_t thread,
                        const struct trace *trace, size_t first)
{
    size_t lines = 0;
    bool noted = false;
    for (size_t i = skip_library(out, symbols, thread, trace, first); i < trace->count; i++) {
        if (lines++ == MOST_LINES) {
            fputs("    ...\n", out);
            return;
        }
        struct report_place places[REPORT_INLINE_DEPTH];
        struct report_image *image;
        uint64_t address = trace->addresses[i];
        const size_t count = places_of(symbols, thread, &address, &image, places);
        for (size_t j = 0; j < count; j++)
            print_place(out, &places[j], image, address);
        if (image && noted)
            report_note_caller(image, address);
        else if (image)
            report_note_site(image, address, false);
        noted |= image != NULL;
        if (is_outermost(places[count - 1].function))
            return;

        const size_t shown = i;
        while (i + 1 < trace->count && trace->addresses[i + 1] == trace->addresses[i])
            i++;
        if (i == MOST_FRAMES - 1)
            fputs("    ... and so on\n", out);
        else if (i > shown)
            fprintf(out, "    ... %zu times in all\n", i - shown + 1);
    }
}

void report_stack(FILE *out, struct report_symbols *symbols, pid_t thread, uint64_t context)
{
    int signal_due = 0;
    if (!stop_thread(thread, &signal_due)) {
        fprintf(out, "    no stack: cannot trace the process: %s\n", strerror(errno));
        return;
    }
    struct trace trace = {0};
    if (!context || !unwind_from_context(symbols, thread, context, &trace))
        unwind(symbols, thread, &trace);
    ptrace(PTRACE_DETACH, thread, NULL, (long)signal_due);
    if (trace.count == 0)
        fprintf(out, "    no stack: %s\n", dwfl_errmsg(-1));
    print_trace(out, symbols, thread, &trace, context ? trace.interrupted : 0);
}
