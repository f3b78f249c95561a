/*
 * The findings of one run: which are shown, which are logged, and which stop it. In a job,
 *
 *     struct host_finding *finding = host_finding_new(SIM_FINDING_DEADLOCK);
 *     report_deadlock(finding->out, &view);
 *     host_job_report_finding(job, finding);
 */
#ifndef HOST_TOOLS_FINDINGS_FINDINGS_H
#define HOST_TOOLS_FINDINGS_FINDINGS_H

#include <stdio.h>
#include <sys/types.h>

#include "host/tools/findings/policy.h"
#include "host/util/util.h"

/* One that is being written. Its places are whatever the functions of report.h name meanwhile. */
struct host_finding {
    enum sim_finding kind;
    FILE *out; /* for whole lines, of which the first starts with "epimesh: " */
    char *text;
    size_t size;
    struct report_places places;
};

struct host_finding *host_finding_new(enum sim_finding kind);

struct host_findings {
    struct host_policy policy;
    char *directory;
    struct host_bytes seen; /* fingerprints */
    int status;             /* of the first that --keep-going went past, or 0 */
    int stop_status;        /* of the first that a core was stopped for, or 0 */
    bool log_failed;
    unsigned users;
};

/* Reads the request's options; null if they are wrong. It has one user, and goes with its last. */
struct host_findings *host_findings_new(const struct host_request *request,
                                        char error[SIM_ERROR_BYTES]);
void host_findings_release(struct host_findings *findings);

/* Tells a prepared core the levels. */
void host_findings_prepare(const struct host_findings *findings, struct sim_assignment *assignment);

/* Shows and logs it as its level says, and frees it. Returns the status if it stops the run, or 0.
 */
int host_findings_report(struct host_findings *findings, struct host_finding *finding, FILE *out);

/* Judges the finding that the process `author` asks about. Returns the answer for sim_core_answer.
 */
enum sim_question host_findings_judge(struct host_findings *findings, struct sim_finding_box *box,
                                      pid_t author, FILE *out);

/* Shows and logs a finding with which a PE has ended the run. See report_expand. */
struct report_job;
void host_findings_show_last(struct host_findings *findings, enum sim_finding kind,
                             const char *text, pid_t author, const struct report_job *members,
                             FILE *out);

/* tool.c. host_findings_report for a job, which this ends if the finding stops it. */
struct host_job;
void host_job_report_finding(struct host_job *job, struct host_finding *finding);

/* False if that kind is off, so that nobody need look for it. */
bool host_job_wants_finding(struct host_job *job, enum sim_finding kind);

/* Whether the job has shown a finding and gone on. */
bool host_job_has_warned(struct host_job *job);

/* In place of the tool's `start`: a host program's workgroups are jobs that share their findings.
 */
void host_job_share_findings(struct host_job *job, struct host_findings *findings);

#endif
