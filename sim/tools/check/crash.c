/* A PE that crashes waits for the daemon to read its stack, and then dies of the signal. */
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sim/memory/map.h"
#include "sim/pe/core_file.h"
#include "sim/pe/exit.h"
#include "sim/pe/hooks.h"
#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/segment/launch.h"
#include "sim/util/safe_point.h"
#include "sim/util/valgrind.h"

enum {
    HANDLER_STACK_BYTES = 1 << 17,
    NULL_PAGE_BYTES = 4096,
    STACK_SLACK = 1 << 20, /* the arguments and the environment count against the limit too */
    LARGEST_FRAME = 1 << 30
};

static const struct {
    int number;
    const char *name;
} fatal[] = {{SIGSEGV, "SIGSEGV (segmentation fault)"},
             {SIGBUS, "SIGBUS (bus error)"},
             {SIGFPE, "SIGFPE (arithmetic error)"},
             {SIGILL, "SIGILL (illegal instruction)"},
             {SIGABRT, "SIGABRT (aborted)"},
             {SIGTRAP, "SIGTRAP (trap)"}};

static uintptr_t stack_top;

static struct sim_string explain_address(const siginfo_t *info)
{
    const uintptr_t address = (uintptr_t)info->si_addr;
    if (sim_map_explain_fault) {
        const struct sim_string known = sim_map_explain_fault(info->si_addr);
        if (known.text[0])
            return known;
    }
    if (address < NULL_PAGE_BYTES)
        return sim_format("it followed a null pointer, to address 0x%" PRIxPTR, address);
    struct rlimit limit;
    if (info->si_code == SEGV_MAPERR && getrlimit(RLIMIT_STACK, &limit) == 0 &&
        limit.rlim_cur != RLIM_INFINITY && address < stack_top &&
        (uint64_t)(stack_top - address) + STACK_SLACK - limit.rlim_cur < LARGEST_FRAME)
        return sim_format("its stack has overflowed; ulimit -s sets its size");
    return sim_format("address 0x%" PRIxPTR " %s", address,
                      info->si_code == SEGV_ACCERR ? "does not allow that access"
                                                   : "is not mapped");
}

static bool was_sent(const siginfo_t *info)
{
    return info->si_code <= 0 && info->si_pid != getpid();
}

static struct sim_string explain(const siginfo_t *info)
{
    if (was_sent(info))
        return sim_format("process %d sent the signal", (int)info->si_pid);
    if (info->si_signo == SIGSEGV && (info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR))
        return explain_address(info);
    if (info->si_signo == SIGBUS && info->si_code == BUS_ADRERR)
        return sim_format("address %p is past the end of its file, or shared memory is full",
                          info->si_addr);
    if (info->si_signo == SIGFPE && info->si_code == FPE_INTDIV)
        return sim_format("an integer was divided by zero");
    return (struct sim_string){""};
}

static void report(const siginfo_t *info, const void *context)
{
    size_t kind = 0;
    while (fatal[kind].number != info->si_signo)
        kind++;
    const struct sim_string why = explain(info);
    sim_report(SIM_FINDING_CRASH, 128 + info->si_signo,
               sim_format("epimesh: crash: %s got %s\n%s%s%s" SIM_MARKUP("stack %d %p"),
                          sim_say_pe(sim_self.pe).text, fatal[kind].name, why.text[0] ? "  " : "",
                          why.text, why.text[0] ? "\n" : "", (int)gettid(), context)
                   .text);
}

/* The report comes before the flush, which may fail in a process that is broken. */
static void crashed(int number, siginfo_t *info, void *context)
{
    signal(number, SIG_DFL);
    if (!sim_self.ending) {
        if (sim_self.daemon_pid)
            sim_core_file_hold_quit();
        report(info, context);
        if (sim_self.daemon_pid)
            sim_core_file_await_quit();
        /* A fault cannot come between a stream's write and its note of that, but a kill can. */
        if (!was_sent(info) || sim_safe_point_look(&(struct sim_looks){0}, context) == SIM_SAFE_NOW)
            sim_flush_all();
    }
    sim_core_file_die(number);
}

/* For when the stack has overflowed. Not a global, which would take room in the window. */
static void provide_stack(void)
{
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_size = HANDLER_STACK_BYTES};
    stack.ss_sp =
        mmap(NULL, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack.ss_sp != MAP_FAILED)
        sigaltstack(&stack, NULL);
}

/* Sanitizers and Valgrind have reports of their own, so a handler that is there stays. */
static void install(void)
{
    if (stack_top || valgrind_is_running())
        return;
    stack_top = (uintptr_t)__builtin_frame_address(0);
    provide_stack();

    struct sigaction ours = {.sa_sigaction = crashed, .sa_flags = SA_SIGINFO | SA_ONSTACK}, theirs;
    sigaddset(&ours.sa_mask, SIM_QUIT_SIGNAL);
    for (size_t i = 0; i < sizeof fatal / sizeof fatal[0]; i++)
        if (sigaction(fatal[i].number, &ours, &theirs) == 0 && theirs.sa_handler != SIG_DFL)
            sigaction(fatal[i].number, &theirs, NULL);
}

static bool start(void)
{
    install();
    return false;
}

const struct sim_tool sim_crash_tool = {.before_forks = install, .start = start};
