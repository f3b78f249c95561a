#include "host/daemon/damage.h"

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "sim/util/atomic.h"

/* The daemon opened each gate before the job started, and nothing closes one. */
static bool is_intact(const struct sim_core *core)
{
    return sim_load(&core->gate) == 1 && sim_load(&core->state) <= SIM_CORE_EXITED;
}

/* A core names itself as the cause only after it has stored its reason. */
static bool has_true_cause(const struct host_job *job)
{
    const uint32_t cause = sim_load(&host_job_core(job, 0)->shared->cause);
    if (cause == 0)
        return true;
    if (cause > job->mesh->slots || job->mesh->cores[cause - 1].owner != job)
        return false;
    const struct sim_core *core = job->mesh->cores[cause - 1].shared;
    const uint32_t reason = sim_load(&core->abort_reason);
    if (reason == SIM_ABORT_REPORT)
        return is_intact(core) && (core->abort_status & 0xff) != 0;
    return is_intact(core) && reason == SIM_ABORT_GLOBAL_EXIT;
}

static void report_damage(struct host_job *job)
{
    host_hooks_found(job, SIM_FINDING_MESH_DAMAGE, HOST_DAMAGE_MESSAGE);
    host_job_end(job, SIM_EXIT_MISUSE);
}

/* A job that starts no core itself, a host's, is left to its owner. */
void host_job_check_cause(struct host_job *job)
{
    if (job->phase < HOST_JOB_ENDING && job->started > 0 && !has_true_cause(job))
        report_damage(job);
}

void host_job_check_cores(struct host_job *job)
{
    for (uint32_t pe = 0; pe < job->started && job->phase < HOST_JOB_ENDING; pe++)
        if (!is_intact(host_job_core(job, pe)->shared))
            report_damage(job);
}
