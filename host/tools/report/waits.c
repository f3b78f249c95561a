/* The table of a job's PEs: who waits in which call and for what, who runs, and who has exited. */
#include "host/tools/report/report.h"

#include <stdlib.h>
#include <string.h>

#include "host/tools/report/reason.h"
#include "host/tools/report/running.h"
#include "host/tools/report/table.h"
#include "host/tools/report/threads.h"
#include "sim/util/proc.h"

enum {
    SMALL_JOB = 16, /* each of this many PEs may have a row of its own */
    VARIANTS_IN_LARGE_JOB = 4
};

/* Thread ids are positive, so their difference fits. */
static int by_pe_and_thread(const void *a, const void *b)
{
    const struct report_wait *first = a, *second = b;
    return first->pe != second->pe ? (int)first->pe - (int)second->pe
                                   : first->record.thread - second->record.thread;
}

static bool collect_waits(struct report_snapshot *snapshot)
{
    size_t room = 0;
    for (uint32_t pe = 0; pe < snapshot->job->group.pes; pe++) {
        struct sim_wait_record record;
        for (uint32_t cursor = 0; report_next_wait(snapshot->job, pe, &cursor, &record);) {
            if (snapshot->count == room) {
                room = 2 * room + SMALL_JOB;
                struct report_wait *waits = realloc(snapshot->waits, room * sizeof *waits);
                if (!waits)
                    return false;
                snapshot->waits = waits;
            }
            snapshot->waits[snapshot->count++] = (struct report_wait){pe, record};
        }
    }
    if (snapshot->waits)
        qsort(snapshot->waits, snapshot->count, sizeof *snapshot->waits, by_pe_and_thread);
    return true;
}

static void add_wait(struct report_table *table, const struct report_snapshot *snapshot,
                     const struct report_wait *wait)
{
    const struct sim_wait_record *record = &wait->record;
    struct report_cells cells;
    memcpy(cells.what, record->routine, sizeof cells.what);
    FILE *where = report_cell_open(cells.where), *why = report_cell_open(cells.why);
    if (where) {
        report_site(where, snapshot->symbols, record->thread, record->site, record->routine);
        fclose(where);
    }
    if (why) {
        report_reason(why, snapshot, wait);
        fclose(why);
    }
    report_table_add(table, wait->pe, &cells);
}

static void add_state(struct report_table *table, uint32_t pe, const char *state)
{
    struct report_cells cells = {0};
    snprintf(cells.what, sizeof cells.what, "%s", state);
    report_table_add(table, pe, &cells);
}

/* Adds a row for what the PE does beside its `waits`. Returns whether it runs. */
static bool add_activity(struct report_table *table, const struct report_job *job, uint32_t pe,
                         size_t waits)
{
    struct report_process process = {0};
    if (report_has_exited(job, pe)) {
        add_state(table, pe, "exited");
        return false;
    }
    if (report_pid(job, pe) == 0) {
        add_state(table, pe, "not attached to the mesh");
        return false;
    }
    report_read_process(job, pe, &process);
    if (sim_proc_status(report_pid(job, pe)).state == 'T') {
        add_state(table, pe, "stopped by a signal");
        return waits == 0;
    }
    if (waits > 0 && process.threads <= waits)
        return false;
    add_state(table, pe, process.traced ? "in a debugger" : waits ? "running too" : "running");
    return !process.traced;
}

void report_waits(FILE *out, const struct report_job *job)
{
    struct report_snapshot snapshot = {.job = job, .symbols = report_symbols_new()};
    struct report_table *table = calloc(1, sizeof *table);
    if (table && collect_waits(&snapshot)) {
        table->variants = job->group.pes <= SMALL_JOB ? SMALL_JOB : VARIANTS_IN_LARGE_JOB;
        struct sim_pes running = {0};
        size_t next = 0;
        for (uint32_t pe = 0; pe < job->group.pes; pe++) {
            const size_t first = next;
            for (; next < snapshot.count && snapshot.waits[next].pe == pe; next++)
                add_wait(table, &snapshot, &snapshot.waits[next]);
            if (add_activity(table, job, pe, next - first))
                sim_pes_add(&running, pe);
        }
        report_table_print(out, table);
        report_running(out, &snapshot, &running);
    } else {
        fputs("  there is too little memory to say more\n", out);
    }
    free(table);
    free(snapshot.waits);
    report_symbols_free(snapshot.symbols);
}
