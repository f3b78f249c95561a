/* The table of a job's PEs, with their stacks and their last collectives. */
#include <stdlib.h>
#include <string.h>

#include "host/tools/report/blocking.h"
#include "host/tools/report/frames.h"
#include "host/tools/report/history.h"
#include "host/tools/report/poll.h"
#include "host/tools/report/reason.h"
#include "host/tools/report/stacks.h"
#include "host/tools/report/table.h"
#include "host/tools/report/threads.h"
#include "host/util/process.h"
#include "host/util/util.h"

enum {
    SMALL_JOB = 16, /* each of this many PEs may have a row of its own */
    VARIANTS_IN_LARGE_JOB = 4,
};

struct survey {
    struct report_snapshot snapshot;
    const struct report_standstill *standstill;
    struct report_table table;
    struct report_stacks stacks;
};

/* Thread ids are positive, so their difference fits. */
static int by_pe_and_thread(const void *a, const void *b)
{
    const struct report_wait *first = a, *second = b;
    return first->pe != second->pe ? (int)first->pe - (int)second->pe
                                   : first->record.thread - second->record.thread;
}

static void collect_waits(struct report_snapshot *snapshot)
{
    for (struct report_wait wait = {0}; wait.pe < snapshot->job->group.pes; wait.pe++)
        for (uint32_t cursor = 0; report_next_wait(snapshot->job, wait.pe, &cursor, &wait.record);)
            HOST_APPEND(snapshot->waits, snapshot->count) = wait;
    if (snapshot->waits)
        qsort(snapshot->waits, snapshot->count, sizeof *snapshot->waits, by_pe_and_thread);
}

static void add_wait(struct survey *survey, const struct report_wait *wait)
{
    const struct sim_wait_record *record = &wait->record;
    struct report_cells cells;
    memcpy(cells.what, record->routine, sizeof cells.what);
    FILE *where = report_cell_open(cells.where), *why = report_cell_open(cells.why);
    report_site(where, survey->snapshot.symbols, record->thread, record->site, record->routine);
    fclose(where);
    report_reason(why, &survey->snapshot, wait);
    fclose(why);
    report_table_add(&survey->table, wait->pe, &cells);
    report_stacks_trace_call(&survey->stacks, report_pid(survey->snapshot.job, wait->pe),
                             record->thread, wait->pe, record->site, record->routine);
}

static void add_state(struct survey *survey, uint32_t pe, const char *state)
{
    struct report_cells cells = {0};
    snprintf(cells.what, sizeof cells.what, "%s", state);
    report_table_add(&survey->table, pe, &cells);
}

/* Adds a row at the innermost of the program's own frames, if the thread has any. */
static void add_at_own_line(struct survey *survey, uint32_t pe, pid_t thread,
                            struct report_trace *trace, struct report_cells *cells)
{
    struct report_symbols *symbols = survey->snapshot.symbols;
    report_trace_drop(trace, report_first_own_frame(symbols, thread, trace));
    if (trace->count == 0)
        return;
    FILE *where = report_cell_open(cells->where);
    report_site(where, symbols, thread, trace->addresses[0] + 1, NULL);
    fclose(where);
    report_table_add(&survey->table, pe, cells);
    report_stacks_add_call(&survey->stacks, thread, trace, pe);
}

static void add_poll(struct survey *survey, const struct report_poll *poll)
{
    const char *const routine = poll->read.routine;
    struct report_cells cells = {0};
    snprintf(cells.what, sizeof cells.what, "%s", *routine ? routine : "a loop");
    FILE *why = report_cell_open(cells.why);
    report_poll_reason(why, poll, survey->snapshot.job, survey->snapshot.symbols);
    fclose(why);
    struct report_trace trace = poll->trace;
    if (*routine)
        report_trace_from_call(&trace, survey->snapshot.symbols, poll->thread,
                               trace.addresses[0] + 1, routine);
    add_at_own_line(survey, poll->pe, poll->thread, &trace, &cells);
}

static const struct report_poll *poll_of(const struct survey *survey, pid_t thread)
{
    for (size_t i = 0; survey->standstill && i < survey->standstill->poll_count; i++)
        if (survey->standstill->polls[i].thread == thread)
            return &survey->standstill->polls[i];
    return NULL;
}

/* A thread that is blocked in none of the program's code, as an idle OpenMP worker is, gets no row.
 */
static void add_thread(struct survey *survey, uint32_t pe, pid_t thread, bool has_waits)
{
    const struct report_poll *poll = poll_of(survey, thread);
    struct report_trace trace;
    if (poll) {
        add_poll(survey, poll);
    } else if (report_read_thread(thread).blocking != REPORT_AWAITS_OWN_THREAD) {
        const bool is_stopped = sim_proc_status(thread).state == 'T';
        if (!is_stopped)
            add_state(survey, pe, has_waits ? "running too" : "running");
        if (report_stacks_trace(&survey->stacks, thread, pe, &trace))
            report_stacks_add_thread(&survey->stacks, thread, &trace, pe);
    } else if (report_stacks_trace(&survey->stacks, thread, pe, &trace)) {
        if (report_seed_of(survey->snapshot.job).is_on) /* it waits in the scheduler's handler */
            report_trace_drop(&trace, trace.interrupted);
        add_at_own_line(survey, pe, thread, &trace,
                        &(struct report_cells){.what = "blocked", .why = "for another thread"});
    } else if (!has_waits) {
        add_state(survey, pe, "blocked");
    }
}

/* Adds rows for what a PE, or the host, does beside its waits. */
static void add_activity(struct survey *survey, uint32_t pe, bool has_waits)
{
    const struct report_job *job = survey->snapshot.job;
    const pid_t pid = report_pid(job, pe);
    struct report_threads outside;
    if (pid == REPORT_EXITED) {
        add_state(survey, pe, "exited");
    } else if (pid == 0) {
        add_state(survey, pe, job->host ? "not loaded" : "not attached to the mesh");
    } else if (pe != REPORT_HOST && report_is_at_gate(job, pe)) {
        add_state(survey, pe, "loaded, but not started");
    } else if (report_threads_outside(&outside, job, pe)) {
        const struct sim_proc_status status = host_process_untraced(pid);
        if (status.state == 'T')
            add_state(survey, pe, "stopped by a signal");
        else if (status.tracer && outside.count > 0)
            add_state(survey, pe, "in a debugger");
        for (size_t i = 0; i < outside.count && !status.tracer; i++)
            add_thread(survey, pe, outside.ids[i], has_waits);
        free(outside.ids);
    }
}

void report_waits(FILE *out, const struct report_job *job,
                  const struct report_standstill *standstill)
{
    struct survey *survey = host_allocate(1, sizeof *survey);
    struct report_snapshot *snapshot = &survey->snapshot;
    *snapshot = (struct report_snapshot){.job = job, .symbols = report_symbols_new()};
    collect_waits(snapshot);
    survey->stacks.symbols = snapshot->symbols;
    survey->standstill = standstill;
    survey->table.variants = job->group.pes <= SMALL_JOB ? SMALL_JOB : VARIANTS_IN_LARGE_JOB;
    size_t next = 0;
    for (uint32_t pe = 0; pe < job->group.pes; pe++) {
        const size_t first = next;
        for (; next < snapshot->count && snapshot->waits[next].pe == pe; next++)
            add_wait(survey, &snapshot->waits[next]);
        add_activity(survey, pe, next > first);
    }
    if (job->host && survey->standstill)
        add_activity(survey, REPORT_HOST, false);
    report_table_print(out, &survey->table);
    report_stacks_finish(out, &survey->stacks);
    report_history(out, job, snapshot->symbols, standstill != NULL);
    report_symbols_free(snapshot->symbols);
    free(snapshot->waits);
    free(survey);
}
