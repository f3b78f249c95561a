/* What a core's threads are doing, from their wait records, the scheduler and /proc. */
#ifndef HOST_TOOLS_REPORT_THREADS_H
#define HOST_TOOLS_REPORT_THREADS_H

#include <sys/types.h>

#include "host/tools/report/report.h"
#include "sim/segment/grid.h"
#include "sim/util/proc.h"

static inline uint32_t report_slot(const struct report_job *job, uint32_t pe)
{
    return sim_slot_of_pe(job->segment->header, &job->group, pe);
}

static inline const struct sim_core *report_core(const struct report_job *job, uint32_t pe)
{
    return &job->segment->cores[report_slot(job, pe)];
}

/* The process of a PE or of REPORT_HOST; 0 or REPORT_EXITED. */
static inline pid_t report_pid(const struct report_job *job, uint32_t pe)
{
    return pe == REPORT_HOST ? job->host : job->process_at(job->owner, report_slot(job, pe));
}

static inline bool report_has_exited(const struct report_job *job, uint32_t pe)
{
    return report_pid(job, pe) == REPORT_EXITED;
}

static inline bool report_is_at_gate(const struct report_job *job, uint32_t pe)
{
    return __atomic_load_n(&report_core(job, pe)->state, __ATOMIC_RELAXED) == SIM_CORE_LOADED;
}

/*
 * Takes a whole copy of the next record that the PE has published; false if there is no more.
 * `*cursor` starts at 0. The copy's names are terminated, and its set holds only the job's PEs.
 */
bool report_next_wait(const struct report_job *job, uint32_t pe, uint32_t *cursor,
                      struct sim_wait_record *record);

struct report_waits {
    size_t count;
    uint64_t serials;   /* a wait's serial only grows, so the same sum means the same waits */
    bool have_answered; /* the latest probe */
};

struct report_waits report_waits_of(const struct report_job *job, uint32_t pe);

/* Has every waiting thread test its condition again, and answer if it must still wait. */
void report_probe(const struct report_job *job);

/* How many threads the program has, by its process's status. */
size_t report_count_threads(const struct report_job *job, uint32_t pe,
                            const struct sim_proc_status *status);

struct report_threads {
    size_t count;
    pid_t *ids; /* the caller frees them */
};

/* Lists the program's threads that are in no wait. `pe` may be REPORT_HOST. */
bool report_threads_outside(struct report_threads *threads, const struct report_job *job,
                            uint32_t pe);

/* All zero without a seed. */
struct report_seed {
    bool is_on;
    uint64_t changes; /* grows with each step that may end somebody's polling */
    uint64_t steps;   /* grows with each poll; 0 once the run is no longer repeatable */
};
struct report_seed report_seed_of(const struct report_job *job);

/* Whether the scheduler has a breakpoint at that address. `code` gets the byte that it hides. */
bool report_seed_poll_point(const struct report_job *job, uint64_t address, uint8_t *code);

#endif
