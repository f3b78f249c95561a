#include "host/tools/report/running.h"

#include <time.h>

#include "host/tools/report/frames.h"
#include "host/tools/report/stacks.h"
#include "host/tools/report/threads.h"
#include "sim/util/proc.h"

enum {
    MOST_THREADS = 16,
    PATIENCE_SECONDS = 2
};

static bool is_waiting(const struct report_snapshot *snapshot, pid_t thread)
{
    for (size_t i = 0; i < snapshot->count; i++)
        if (snapshot->waits[i].record.thread == thread)
            return true;
    return false;
}

/* A call from `main` needs no tracing. */
static void add_wait(struct report_stacks *stacks, const struct report_job *job,
                     const struct report_wait *wait)
{
    const struct sim_wait_record *record = &wait->record;
    struct report_trace trace = {.count = 1, .addresses = {record->site - 1}};
    if (!report_frame_is_outermost(stacks->symbols, record->thread, record->site - 1)) {
        const struct sim_proc_status status = sim_proc_status(record->thread);
        if (status.process != report_pid(job, wait->pe) || status.tracer)
            return;
        const char *failure = report_trace_thread(&trace, stacks->symbols, record->thread, 0);
        if (failure) {
            report_stacks_add_failure(stacks, failure, wait->pe);
            return;
        }
    }
    if (report_trace_from_call(&trace, stacks->symbols, record->thread, record->site,
                               record->routine))
        report_stacks_add_call(stacks, record->thread, &trace, wait->pe);
}

void report_running(FILE *out, const struct report_snapshot *snapshot,
                    const struct sim_pes *running)
{
    struct report_stacks stacks = {.symbols = snapshot->symbols};
    const time_t deadline = time(NULL) + PATIENCE_SECONDS;
    for (uint32_t pe = 0; pe < snapshot->job->group.pes; pe++) {
        if (!sim_pes_has(running, pe))
            continue;
        if (time(NULL) > deadline) {
            sim_pes_add(&stacks.unshown, pe);
            continue;
        }
        pid_t threads[MOST_THREADS];
        const size_t count = report_list_threads(snapshot->job, pe, threads, MOST_THREADS);
        for (size_t i = 0; i < count; i++)
            if (!is_waiting(snapshot, threads[i]))
                report_stacks_add_thread(&stacks, threads[i], pe);
    }

    for (const struct report_wait *wait = snapshot->waits; wait < snapshot->waits + snapshot->count;
         wait++)
        if (time(NULL) > deadline)
            sim_pes_add(&stacks.unshown, wait->pe);
        else
            add_wait(&stacks, snapshot->job, wait);
    report_stacks_finish(out, &stacks);
}
