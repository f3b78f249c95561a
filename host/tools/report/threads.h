/* What a core's threads are doing, from their wait records and from /proc. */
#ifndef HOST_TOOLS_REPORT_THREADS_H
#define HOST_TOOLS_REPORT_THREADS_H

#include <sys/types.h>

#include "host/tools/report/report.h"
#include "sim/segment/grid.h"

static inline uint32_t report_slot(const struct report_job *job, uint32_t pe)
{
    return sim_slot_of_pe(job->segment->header, &job->group, pe);
}

static inline const struct sim_core *report_core(const struct report_job *job, uint32_t pe)
{
    return &job->segment->cores[report_slot(job, pe)];
}

/* The PE's process, 0 or REPORT_EXITED. */
static inline pid_t report_pid(const struct report_job *job, uint32_t pe)
{
    return job->process_at(job->owner, report_slot(job, pe));
}

static inline bool report_has_exited(const struct report_job *job, uint32_t pe)
{
    return report_pid(job, pe) == REPORT_EXITED;
}

/*
 * Takes a whole copy of the next record that the PE has published; false if there is no more.
 * `*cursor` starts at 0. The copy's names are terminated, and its set holds only the job's PEs.
 */
bool report_next_wait(const struct report_job *job, uint32_t pe, uint32_t *cursor,
                      struct sim_wait_record *record);

struct report_process {
    size_t threads; /* the program's own, that have not ended */
    bool traced;
};

bool report_read_process(const struct report_job *job, uint32_t pe, struct report_process *process);

/* Lists up to `room` of the program's own threads. Returns how many. */
size_t report_list_threads(const struct report_job *job, uint32_t pe, pid_t *threads, size_t room);

#endif
