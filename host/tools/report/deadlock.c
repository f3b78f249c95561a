/*
 * Proves a deadlock in three looks. The first notes every wait. The second finds the same waits,
 * and no thread outside them: from then on nobody can write. It then has every waiter test its
 * condition again. The third finds the same waits still, each with the answer "not yet".
 */
#include "host/tools/report/report.h"

#include <stdlib.h>

#include "host/tools/report/threads.h"
#include "sim/segment/launch.h"

enum {
    TICKS_BETWEEN_PROBES = 20
};

enum stage {
    MOVING,
    STILL,
    PROBED
};

/* A wait's serial only grows, so the same count and sum mean the same waits. */
struct sample {
    size_t waits; /* 0 if the PE has exited */
    uint64_t serials, threads;
    uint32_t probe;
};

struct report_watch {
    struct report_job job;
    enum stage stage;
    uint32_t unanswered;
    uint32_t suspect; /* the PE that last ran, and most likely still does */
    struct sample seen[];
};

struct report_watch *report_watch_new(const struct report_job *job)
{
    struct report_watch *watch = calloc(1, sizeof *watch + job->group.pes * sizeof *watch->seen);
    if (watch)
        watch->job = *job;
    return watch;
}

void report_watch_forget(struct report_watch *watch)
{
    watch->stage = MOVING;
}

void report_watch_free(struct report_watch *watch)
{
    free(watch);
}

struct look {
    bool same, answered;
    size_t waits;
};

/* False if the PE is alive and none of its threads waits. */
static bool look_at(struct report_watch *watch, uint32_t pe, struct look *look)
{
    const bool exited = report_has_exited(&watch->job, pe);
    struct sample *before = &watch->seen[pe];
    struct sample now = {.probe = before->probe};
    struct sim_wait_record record;
    for (uint32_t cursor = 0; report_next_wait(&watch->job, pe, &cursor, &record); now.waits++) {
        now.serials += record.serial;
        now.threads += (uint32_t)record.thread;
        look->answered &= record.answered == before->probe;
    }
    look->same &= now.waits == before->waits && now.serials == before->serials &&
                  now.threads == before->threads;
    look->waits += now.waits;
    *before = now;
    return exited || now.waits > 0;
}

static bool has_only_waiters(const struct report_watch *watch, uint32_t pe)
{
    struct report_process process;
    return watch->seen[pe].waits == 0 ||
           (report_read_process(&watch->job, pe, &process) && !process.traced &&
            process.threads == watch->seen[pe].waits);
}

static bool all_wait(struct report_watch *watch, struct look *look)
{
    for (uint32_t i = 0; i < watch->job.group.pes; i++) {
        const uint32_t pe = (watch->suspect + i) % watch->job.group.pes;
        if (!look_at(watch, pe, look)) {
            watch->suspect = pe;
            return false;
        }
    }
    return look->waits > 0;
}

static bool nobody_else_runs(struct report_watch *watch)
{
    for (uint32_t i = 0; i < watch->job.group.pes; i++) {
        const uint32_t pe = (watch->suspect + i) % watch->job.group.pes;
        if (!has_only_waiters(watch, pe)) {
            watch->suspect = pe;
            return false;
        }
    }
    return true;
}

static void probe_all(struct report_watch *watch)
{
    for (uint32_t pe = 0; pe < watch->job.group.pes; pe++)
        if (watch->seen[pe].waits)
            watch->seen[pe].probe =
                sim_core_probe(watch->job.segment, report_slot(&watch->job, pe));
    sim_wake_sleepers(watch->job.segment, &watch->job.group);
}

bool report_watch_tick(struct report_watch *watch)
{
    /* A debugger that is there, or came meanwhile, may change anything. */
    if (watch->stage != MOVING && !nobody_else_runs(watch))
        watch->stage = MOVING;

    struct look look = {.same = true, .answered = true};
    if (!all_wait(watch, &look)) {
        watch->stage = MOVING;
    } else if (watch->stage == MOVING || !look.same) {
        watch->stage = STILL;
    } else if (watch->stage == STILL) {
        probe_all(watch);
        watch->stage = PROBED;
    } else {
        /* A thread that expects a signal does not answer. Ask again: it may have come by now. */
        if (!look.answered && ++watch->unanswered % TICKS_BETWEEN_PROBES == 0)
            probe_all(watch);
        return look.answered;
    }
    return false;
}

void report_deadlock(FILE *out, const struct report_job *job)
{
    uint32_t alive = 0;
    for (uint32_t pe = 0; pe < job->group.pes; pe++)
        alive += !report_has_exited(job, pe);
    fputs("epimesh: deadlock: ", out);
    if (job->group.pes == 1)
        fputs("the only PE is waiting\n", out);
    else if (alive == job->group.pes)
        fprintf(out, "all %u PEs are waiting\n", alive);
    else
        fprintf(out, "%u of %u PEs %s waiting, and the rest have exited\n", alive, job->group.pes,
                alive == 1 ? "is" : "are");
    report_waits(out, job);
}
