/* The table of a job's PEs: who waits in which call and for what, who runs, and who has exited. */
#include "host/tools/report/report.h"

#include <stdlib.h>
#include <string.h>

#include "host/tools/report/reason.h"
#include "host/tools/report/running.h"
#include "host/tools/report/table.h"
#include "host/tools/report/threads.h"

enum {
    SMALL_JOB = 16, /* each of this many PEs may have a row of its own */
    VARIANTS_IN_LARGE_JOB = 4
};

static int by_thread(const void *a, const void *b)
{
    return ((const struct sim_wait_record *)a)->thread -
           ((const struct sim_wait_record *)b)->thread;
}

static bool collect_waits(struct report_snapshot *snapshot)
{
    size_t room = 0;
    for (uint32_t pe = 0; pe < snapshot->job->group.pes; pe++) {
        struct sim_wait_record records[SIM_WAIT_SLOTS];
        const size_t count = report_read_waits(snapshot->job, pe, records);
        qsort(records, count, sizeof *records, by_thread);
        if (snapshot->count + count > room) {
            room = 2 * room + SIM_WAIT_SLOTS;
            struct report_wait *waits = realloc(snapshot->waits, room * sizeof *waits);
            if (!waits)
                return false;
            snapshot->waits = waits;
        }
        for (size_t i = 0; i < count; i++)
            snapshot->waits[snapshot->count++] = (struct report_wait){pe, records[i]};
    }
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
    const struct sim_core *core = report_core(job, pe);
    struct report_process process = {0};
    if (report_has_exited(job, pe)) {
        add_state(table, pe, "exited");
        return false;
    }
    if (core->pid <= 0) {
        add_state(table, pe, "not attached to the mesh");
        return false;
    }
    report_read_process(core, &process);
    if (waits > 0 && process.threads <= waits)
        return false;
    add_state(table, pe, process.traced ? "in a debugger" : waits ? "running too" : "running");
    return !process.traced;
}

void report_waits(FILE *out, const struct report_job *job, bool stacks)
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
        if (stacks)
            report_running(out, &snapshot, &running);
    } else {
        fputs("  there is too little memory to say more\n", out);
    }
    free(table);
    free(snapshot.waits);
    report_symbols_free(snapshot.symbols);
}
