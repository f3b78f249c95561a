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

static inline bool report_has_exited(const struct report_job *job, uint32_t pe)
{
    return __atomic_load_n(&report_core(job, pe)->state, __ATOMIC_ACQUIRE) == SIM_CORE_EXITED;
}

/* Takes a whole copy of each record that the PE has published. Returns how many. */
size_t report_read_waits(const struct report_job *job, uint32_t pe,
                         struct sim_wait_record records[SIM_WAIT_SLOTS]);

struct report_process {
    size_t threads; /* the program's own, that have not ended */
    bool traced;
};

bool report_read_process(const struct sim_core *core, struct report_process *process);

/* Lists up to `room` threads of a process. Returns how many. */
size_t report_list_threads(pid_t pid, pid_t *threads, size_t room);

#endif
