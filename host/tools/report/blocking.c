#include "host/tools/report/blocking.h"

#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "host/tools/report/mappings.h"
#include "host/tools/report/tracee.h"
#include "host/util/util.h"
#include "sim/util/proc.h"

enum call {
    NO_CALL,
    FUTEX,
    NANOSLEEP,
    CLOCK_NANOSLEEP,
    POLL,
    PPOLL,
    SELECT,
    PSELECT,
    YIELD,
    OTHER_CALL
};

struct system_call {
    enum call call;
    size_t time_bytes; /* of each half of a struct timespec */
    uint64_t arguments[6];
};

static void identify(struct system_call *call, long number, bool is_32_bit)
{
    static const struct {
        bool is_guest; /* a 32-bit x86 process, when we are 64-bit */
        long number;
        enum call call;
        size_t time_bytes;
    } known[] = {
        {false, SYS_futex, FUTEX, sizeof(long)},
        {false, SYS_nanosleep, NANOSLEEP, sizeof(long)},
        {false, SYS_clock_nanosleep, CLOCK_NANOSLEEP, sizeof(long)},
        {false, SYS_ppoll, PPOLL, sizeof(long)},
        {false, SYS_pselect6, PSELECT, sizeof(long)},
        {false, SYS_sched_yield, YIELD, 0},
#ifdef SYS_futex_time64
        {false, SYS_futex_time64, FUTEX, 8},
        {false, SYS_clock_nanosleep_time64, CLOCK_NANOSLEEP, 8},
#endif
#ifdef __x86_64__
        {false, SYS_poll, POLL, 0},
        {false, SYS_select, SELECT, sizeof(long)},
        {true, 309, PPOLL, 4},
        {true, 414, PPOLL, 8},
        {true, 308, PSELECT, 4},
        {true, 413, PSELECT, 8},
        {true, 240, FUTEX, 4},
        {true, 422, FUTEX, 8},
        {true, 162, NANOSLEEP, 4},
        {true, 267, CLOCK_NANOSLEEP, 4},
        {true, 407, CLOCK_NANOSLEEP, 8},
        {true, 158, YIELD, 0},
#endif
    };
    const bool is_guest = is_32_bit && sizeof(void *) == sizeof(uint64_t);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].number == number && known[i].is_guest == is_guest) {
            call->call = known[i].call;
            call->time_bytes = known[i].time_bytes;
        }
}

/* The file has "running", or the call's number, its arguments and the stack pointer. */
static struct system_call read_call(pid_t thread)
{
    struct system_call call = {.call = OTHER_CALL};
    struct sim_string line = host_read_start(sim_proc_open(thread, "syscall"));
    char *rest = line.text;
    if (!*rest)
        return call;
    if (*rest == 'r')
        return (struct system_call){.call = NO_CALL};
    const long number = strtol(rest, &rest, 10);
    for (size_t i = 0; i < sizeof call.arguments / sizeof *call.arguments; i++)
        call.arguments[i] = strtoull(rest, &rest, 16);
    identify(&call, number, strtoull(rest, NULL, 16) <= UINT32_MAX);
    return call;
}

/* pthread_join does not say that its futex is private, but that lies in private memory. */
static enum report_blocking blocking_of_futex(pid_t thread, const struct system_call *call)
{
    const int operation = (int)call->arguments[1], command = operation & FUTEX_CMD_MASK;
    if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)
        return REPORT_AWAITS_ELSE;
    bool is_private = operation & FUTEX_PRIVATE_FLAG;
    struct report_mapping mapping;
    if (!is_private && !report_mapping_at(thread, call->arguments[0], &mapping))
        return REPORT_AWAITS_ELSE;
    if (!is_private && mapping.is_shared)
        return REPORT_RUNS;
    return call->arguments[3] == 0 ? REPORT_AWAITS_OWN_THREAD : REPORT_AWAITS_ELSE;
}

/* A time of day reads as a very long sleep, and so does a wait for files. All is little-endian. */
static uint64_t sleep_ms_of(pid_t thread, const struct system_call *call)
{
    const bool polls = call->call == POLL || call->call == PPOLL;
    const bool selects = call->call == SELECT || call->call == PSELECT;
    const uint64_t request = call->arguments[call->call == NANOSLEEP ? 0 : selects ? 4 : 2];
    if ((polls || selects) && (uint32_t)call->arguments[polls ? 1 : 0] != 0)
        return UINT32_MAX;
    if (call->call == POLL)
        return (uint32_t)request;
    uint64_t seconds = 0, fraction = 0;
    if (!report_tracee_read(thread, request, &seconds, call->time_bytes) ||
        !report_tracee_read(thread, request + call->time_bytes, &fraction, sizeof(uint32_t)) ||
        seconds > UINT32_MAX)
        return UINT32_MAX;
    return seconds * 1000 + fraction / (call->call == SELECT ? 1000 : 1000000);
}

/* The count is read last: if it is the same at two looks, the thread slept all the time between. */
struct report_thread report_read_thread(pid_t thread)
{
    const struct system_call call = read_call(thread);
    struct report_thread seen = {.blocking = REPORT_AWAITS_ELSE};
    if (call.call == NO_CALL || call.call == YIELD)
        seen.blocking = REPORT_RUNS;
    else if (call.call == FUTEX)
        seen.blocking = blocking_of_futex(thread, &call);
    else if (call.call != OTHER_CALL)
        seen = (struct report_thread){REPORT_SLEEPS, sleep_ms_of(thread, &call), 0};

    const struct sim_proc_status status = sim_proc_status(thread);
    seen.switches = status.switches;
    if (status.tracer || (status.state != 'S' && status.state != 'R') ||
        (seen.blocking == REPORT_AWAITS_OWN_THREAD && status.state != 'S'))
        seen.blocking = REPORT_AWAITS_ELSE;
    return seen;
}

uint64_t report_bytes_written(pid_t pid)
{
    static const char key[] = "wchar:";
    const struct sim_string counts = host_read_start(sim_proc_open(pid, "io"));
    const char *const line = strstr(counts.text, key);
    return line ? strtoull(line + strlen(key), NULL, 10) : 0;
}

bool report_catches_timers(uint64_t caught)
{
    enum {
        OUR_SIGNALS = 8 /* the last real-time ones */
    };
    uint64_t timers = sim_signal_bit(SIGALRM) | sim_signal_bit(SIGVTALRM) |
                      sim_signal_bit(SIGPROF) | sim_signal_bit(SIGCHLD) | sim_signal_bit(SIGIO);
    for (int number = SIGRTMIN; number <= SIGRTMAX - OUR_SIGNALS; number++)
        timers |= sim_signal_bit(number);
    return caught & timers;
}

bool report_catches_wakers(uint64_t caught)
{
    return report_catches_timers(caught) ||
           (caught & (sim_signal_bit(SIGUSR1) | sim_signal_bit(SIGUSR2) | sim_signal_bit(SIGHUP) |
                      sim_signal_bit(SIGINT) | sim_signal_bit(SIGTERM)));
}
