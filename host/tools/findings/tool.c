/* Findings in a job's life. */
#include "host/tools/findings/findings.h"

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/tools/report/report.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"

extern const struct host_tool host_findings_tool;

static struct host_findings *findings_of(struct host_job *job)
{
    return *host_tool_state(job, &host_findings_tool);
}

void host_job_share_findings(struct host_job *job, struct host_findings *findings)
{
    findings->users++;
    *host_tool_state(job, &host_findings_tool) = findings;
}

static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    if (job->is_hosted) /* it shares its host's */
        return true;
    *host_tool_state(job, &host_findings_tool) = host_findings_new(job->request, error);
    if (!findings_of(job))
        return false;
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++)
        host_findings_prepare(findings_of(job),
                              &job->mesh->segment.assignments[host_job_core(job, pe)->slot]);
    return true;
}

static void notified(struct host_job *job, struct host_core *core)
{
    if (!findings_of(job) || sim_load(&core->shared->question) != SIM_QUESTION_ASKED)
        return;
    const off_t before = ftello(job->report);
    const enum sim_question answer =
        host_findings_judge(findings_of(job), &job->mesh->segment.control_blocks[core->slot].asked,
                            host_core_pid(core), job->report);
    /* After what the PE has printed, and before what it will. Once the job is ending, last. */
    if (ftello(job->report) != before && job->phase < HOST_JOB_ENDING) {
        for (int stream = 0; stream < HOST_STREAMS; stream++)
            if (core->relays[stream] && host_relay_has_unread(core->relays[stream]))
                host_relay_flush(core->relays[stream]);
        host_job_show_report(job);
    }
    sim_core_answer(core->shared, answer);
}

static void tick(struct host_job *job)
{
    for (uint32_t pe = 0; pe < job->workgroup.pes; pe++) {
        struct host_core *core = host_job_core(job, pe);
        if (core->job == job && host_core_is_alive(core))
            notified(job, core);
    }
}

static bool report(struct host_job *job, struct host_core *core)
{
    const struct sim_control_block *block = &job->mesh->segment.control_blocks[core->slot];
    const uint32_t kind = sim_load(&block->reported) - 1;
    if (!findings_of(job) || kind >= SIM_FINDINGS)
        return false;
    if (findings_of(job)->stop_status == 0)
        findings_of(job)->stop_status = core->shared->abort_status & 0xff;
    const struct report_job view = host_report_view(job);
    host_findings_show_last(findings_of(job), kind, block->report, host_core_pid(core),
                            kind == SIM_FINDING_COLLECTIVE_MISMATCH ? &view : NULL, job->report);
    return true;
}

static void found(struct host_job *job, enum sim_finding kind, const char *text)
{
    if (findings_of(job))
        host_findings_show_last(findings_of(job), kind, text, 0, NULL, job->report);
}

void host_job_report_finding(struct host_job *job, struct host_finding *finding)
{
    const int status = host_findings_report(findings_of(job), finding, job->report);
    if (status)
        host_job_end(job, status);
    else
        host_job_show_report(job);
}

bool host_job_wants_finding(struct host_job *job, enum sim_finding kind)
{
    return findings_of(job) && findings_of(job)->policy.levels[kind] != SIM_LEVEL_OFF;
}

bool host_job_has_warned(struct host_job *job)
{
    return findings_of(job) && findings_of(job)->seen.size > 0;
}

static void ended(struct host_job *job)
{
    struct host_findings *findings = findings_of(job);
    if (!findings)
        return;
    if (findings->status && !job->interruption && job->status != 128 + SIGTERM)
        job->status = findings->status;
    if (findings->log_failed && job->status == 0)
        job->status = SIM_EXIT_FAILURE;
    host_findings_release(findings);
}

const struct host_tool host_findings_tool = {.options = host_policy_options,
                                             .start = start,
                                             .tick = tick,
                                             .notified = notified,
                                             .report = report,
                                             .found = found,
                                             .ended = ended};
