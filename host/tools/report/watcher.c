#include "host/tools/report/watcher.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host/daemon/inheritance.h"
#include "host/daemon/reaper.h"
#include "host/tools/findings/findings.h"
#include "host/tools/report/stall.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"

enum {
    QUIT_ATTEMPTS = 100,
    QUIT_INTERVAL_MS = 10
};

struct watcher {
    const struct sim_segment *segment;
    uint32_t slot;
    pid_t program;
    int exit, questions; /* a pidfd and a signalfd */
    struct host_request request;
    struct host_findings *findings;
    struct report_watch *deadlock;
    struct report_stall *stall;
    bool is_stalled;
};

/* Sleeps, but no longer than the program lives: whoever reads its output waits for us too. */
static bool outlives(const struct watcher *watcher, int milliseconds)
{
    struct pollfd events[] = {{.fd = watcher->exit, .events = POLLIN},
                              {.fd = watcher->questions, .events = POLLIN}};
    poll(events, 2, milliseconds);
    while (host_reap(&(int){0}) > 0) /* a thread that ended while it was traced waits for us */
        continue;
    struct signalfd_siginfo notice;
    while (read(watcher->questions, &notice, sizeof notice) > 0)
        continue;
    return !events[0].revents && kill(watcher->program, 0) == 0;
}

static pid_t only_process(const void *watcher, uint32_t slot)
{
    (void)slot;
    return ((const struct watcher *)watcher)->program;
}

static void answer(struct watcher *watcher)
{
    struct sim_core *core = &watcher->segment->cores[watcher->slot];
    struct sim_control_block *block = &watcher->segment->control_blocks[watcher->slot];
    if (sim_load(&core->question) != SIM_QUESTION_ASKED)
        return;
    const enum sim_question reply =
        host_findings_judge(watcher->findings, &block->asked, watcher->program, stderr);
    block->final_status = watcher->findings->status;
    sim_core_answer(core, reply);
}

/* Returns the status with which the program is to end, or 0. */
static int look_for_hang(struct watcher *watcher, const struct report_job *job)
{
    const bool was_stalled = watcher->is_stalled;
    struct host_finding *hang = NULL;
    if (watcher->deadlock && report_watch_tick(watcher->deadlock)) {
        hang = host_finding_new(SIM_FINDING_DEADLOCK);
        report_deadlock(hang->out, job);
    } else if (watcher->stall && (watcher->is_stalled = report_stall_tick(watcher->stall)) &&
               !was_stalled) {
        hang = host_finding_new(SIM_FINDING_STALL);
        report_stall_print(hang->out, watcher->stall);
    }
    return hang ? host_findings_report(watcher->findings, hang, stderr) : 0;
}

static void end_program(struct watcher *watcher, int status)
{
    watcher->segment->cores[watcher->slot].abort_status =
        watcher->findings->status ? watcher->findings->status : status;
    for (int attempt = 1; attempt <= QUIT_ATTEMPTS; attempt++) {
        kill(watcher->program, attempt < QUIT_ATTEMPTS ? SIM_QUIT_SIGNAL : SIGKILL);
        if (!outlives(watcher, QUIT_INTERVAL_MS))
            break;
    }
}

static void watch(struct watcher *watcher)
{
    const struct report_job job = {
        watcher->segment, {watcher->slot, 1, 1, 1}, only_process, watcher, 0};
    if (watcher->request.options & SIM_OPTION_CHECKS)
        watcher->deadlock = report_watch_new(&job);
    if (watcher->deadlock && watcher->findings->policy.levels[SIM_FINDING_STALL] != SIM_LEVEL_OFF)
        watcher->stall = report_stall_new(&job);
    int status = 0;
    while (status == 0 && outlives(watcher, REPORT_WATCH_MS)) {
        answer(watcher);
        status = look_for_hang(watcher, &job);
    }
    free(watcher->deadlock);
    report_stall_free(watcher->stall);
    if (status)
        end_program(watcher, status);
}

static bool read_options(struct watcher *watcher, char error[SIM_ERROR_BYTES])
{
    const char *options = getenv(SIM_OPTIONS_VARIABLE);
    if (!host_options_inherit(&watcher->request, options ? options : "",
                              "a program that runs without oshrun", stderr, error) ||
        !(watcher->findings = host_findings_new(&watcher->request, error)))
        return false;
    struct sim_assignment *assignment = &watcher->segment->assignments[watcher->slot];
    assignment->options = watcher->request.options;
    host_findings_prepare(watcher->findings, assignment);
    if (watcher->findings->policy.sarif) /* for the program's last report, which `expand` makes */
        snprintf(watcher->segment->control_blocks[watcher->slot].asked.text, SIM_REPORT_BYTES, "%s",
                 watcher->findings->policy.sarif);
    return true;
}

void report_start_watcher(const struct sim_segment *segment, uint32_t slot, pid_t program)
{
    sigset_t questions;
    sigemptyset(&questions);
    sigaddset(&questions, SIM_QUESTION_SIGNAL);
    sigprocmask(SIG_BLOCK, &questions, NULL);
    struct watcher watcher = {.segment = segment,
                              .slot = slot,
                              .program = program,
                              .exit = (int)syscall(SYS_pidfd_open, program, 0),
                              .questions = signalfd(-1, &questions, SFD_NONBLOCK),
                              .request.options = SIM_OPTION_CHECKS};
    sim_segment_protect_assignments(segment, false); /* for the options and the probe */
    struct sim_control_block *block = &segment->control_blocks[slot];
    char error[SIM_ERROR_BYTES];
    if (read_options(&watcher, error)) {
        const pid_t pid = fork();
        if (pid == 0)
            watch(&watcher);
        else
            block->watcher = pid;
    } else {
        host_complain("%s", error);
        block->final_status = SIM_EXIT_FAILURE;
    }
    host_findings_release(watcher.findings);
    host_options_free(&watcher.request);
}
