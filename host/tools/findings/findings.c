#include "host/tools/findings/findings.h"

#include <stdlib.h>
#include <string.h>

#include "host/tools/findings/sarif.h"
#include "host/tools/report/report.h"
#include "sim/util/atomic.h"
#include "sim/util/hash.h"

#define PREFIX "epimesh: "

struct host_finding *host_finding_new(enum sim_finding kind)
{
    struct host_finding *finding = host_allocate(1, sizeof *finding);
    finding->kind = kind;
    finding->out = host_check_memory(open_memstream(&finding->text, &finding->size));
    report_places_collect(&finding->places);
    return finding;
}

static void finish(struct host_finding *finding)
{
    report_places_collect(NULL);
    fclose(finding->out);
}

static void free_finding(struct host_finding *finding)
{
    report_places_clear(&finding->places);
    free(finding->text);
    free(finding);
}

struct host_findings *host_findings_new(const struct host_request *request,
                                        char error[SIM_ERROR_BYTES])
{
    struct host_findings *findings = host_allocate(1, sizeof *findings);
    *findings = (struct host_findings){.directory = host_request_path(request, ""), .users = 1};
    if (host_policy_read(&findings->policy, request, error))
        return findings;
    host_findings_release(findings);
    return NULL;
}

void host_findings_release(struct host_findings *findings)
{
    if (!findings || --findings->users > 0)
        return;
    host_policy_free(&findings->policy);
    host_bytes_free(&findings->seen);
    free(findings->directory);
    free(findings);
}

void host_findings_prepare(const struct host_findings *findings, struct sim_assignment *assignment)
{
    for (enum sim_finding kind = 0; kind < SIM_FINDINGS; kind++)
        assignment->levels[kind] = (uint8_t)host_policy_level_in_pe(&findings->policy, kind);
}

/* By lines, since a compiler makes several instructions of one. */
static uint64_t hash_of_place(const struct report_stack *stack)
{
    const struct report_frame *frame = stack->frames;
    const char *file = frame->path ? frame->path : stack->module;
    const uint64_t within = frame->path ? (uint64_t)frame->line : stack->address;
    return sim_hash(sim_hash(0, file, strlen(file)), &within, sizeof within);
}

/* Of the name and the set of places at fault, or if it has none, of its variable or its words. */
static uint64_t fingerprint_of(const struct host_finding *finding)
{
    const struct report_places *places = &finding->places;
    uint64_t hashes[REPORT_MOST_PLACES], sum = 0;
    for (size_t i = 0; i < places->stack_count; i++) {
        hashes[i] = places->stacks[i].is_origin ? 0 : hash_of_place(&places->stacks[i]);
        size_t first = 0;
        while (hashes[first] != hashes[i])
            first++;
        sum += first == i ? hashes[i] : 0;
    }
    if (sum == 0 && places->variable_count > 0)
        sum = sim_hash(0, places->variables->name, strcspn(places->variables->name, "["));
    if (sum == 0)
        sum = sim_hash_words(0, finding->text);
    const char *name = sim_finding_rule(finding->kind)->name;
    return sim_hash(sum, name, strlen(name));
}

static bool is_first_sight(struct host_findings *findings, uint64_t fingerprint)
{
    for (size_t at = 0; at < findings->seen.size; at += sizeof fingerprint)
        if (memcmp(findings->seen.data + at, &fingerprint, sizeof fingerprint) == 0)
            return false;
    host_bytes_append(&findings->seen, &fingerprint, sizeof fingerprint);
    return true;
}

static void show(struct host_findings *findings, const struct host_finding *finding,
                 enum sim_level level, FILE *out)
{
    const char *text = finding->text;
    text += strncmp(text, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0;
    size_t length = strlen(text);
    length -= length > 0 && text[length - 1] == '\n';
    char *message = host_format("%.*s", (int)length, text);
    const int heading = (int)strcspn(message, "\n");
    if (level == SIM_LEVEL_WARN)
        fprintf(out, PREFIX "warning: %.*s [%s]%s\n", heading, message,
                sim_finding_rule(finding->kind)->name, message + heading);
    else
        fprintf(out, PREFIX "%s\n", message);

    const struct host_sarif_result result = {finding->kind,
                                             level,
                                             message,
                                             &finding->places,
                                             fingerprint_of(finding),
                                             findings->directory,
                                             findings->policy.program};
    const char *log = findings->policy.sarif;
    char error[SIM_ERROR_BYTES];
    if (log && !findings->log_failed && !host_sarif_add(log, &result, error)) {
        fprintf(out, PREFIX "cannot add to %s: %s\n", log, error);
        findings->log_failed = true;
    }
    free(message);
}

/* Returns whether it stops the run. If not, it has been shown, now or before, or is not wanted. */
static bool judge(struct host_findings *findings, const struct host_finding *finding, FILE *out)
{
    const struct host_policy *policy = &findings->policy;
    const enum sim_level level = policy->levels[finding->kind];
    if (level == SIM_LEVEL_OFF ||
        host_suppresses_place(&policy->suppressions, finding->kind, &finding->places) ||
        host_suppressed_variable(&policy->suppressions, finding->kind, &finding->places))
        return false;
    if (level == SIM_LEVEL_FATAL || (level == SIM_LEVEL_STOP && !policy->keeps_going))
        return true;
    if (level == SIM_LEVEL_STOP && findings->status == 0)
        findings->status = (int)sim_finding_rule(finding->kind)->status;
    if (is_first_sight(findings, fingerprint_of(finding)))
        show(findings, finding, level, out);
    return false;
}

int host_findings_report(struct host_findings *findings, struct host_finding *finding, FILE *out)
{
    finish(finding);
    const int status =
        judge(findings, finding, out) ? (int)sim_finding_rule(finding->kind)->status : 0;
    if (status)
        show(findings, finding, SIM_LEVEL_STOP, out);
    free_finding(finding);
    return status;
}

static struct host_finding *expand(enum sim_finding kind, const char *text, pid_t author,
                                   const struct report_job *members)
{
    struct host_finding *finding = host_finding_new(kind);
    report_expand(finding->out, text, author, members);
    finish(finding);
    return finding;
}

enum sim_question host_findings_judge(struct host_findings *findings, struct sim_finding_box *box,
                                      pid_t author, FILE *out)
{
    const uint32_t kind = sim_load(&box->finding);
    if (kind >= SIM_FINDINGS)
        return SIM_QUESTION_STOP;
    struct host_finding *finding = expand(kind, box->text, author, NULL);
    const bool stops = judge(findings, finding, out);
    const struct report_named *variable =
        host_suppressed_variable(&findings->policy.suppressions, kind, &finding->places);
    /* A PE knows only the first variable's address, so it must ask again about any other. */
    const bool is_first = variable == finding->places.variables;
    box->settled_begin = is_first ? variable->begin : 0;
    box->settled_end = is_first ? variable->end : variable ? 0 : UINT64_MAX;
    free_finding(finding);
    return stops ? SIM_QUESTION_STOP : SIM_QUESTION_GO_ON;
}

void host_findings_show_last(struct host_findings *findings, enum sim_finding kind,
                             const char *text, pid_t author, const struct report_job *members,
                             FILE *out)
{
    struct host_finding *finding = expand(kind, text, author, members);
    show(findings, finding, SIM_LEVEL_STOP, out);
    free_finding(finding);
}
