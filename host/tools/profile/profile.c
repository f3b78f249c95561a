#include "host/tools/profile/profile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/profile/folder.h"
#include "host/util/util.h"
#include "sim/segment/mapping.h"
#include "sim/util/clock.h"
#include "sim/util/size.h"

#define TRACE_VARIABLE "EPIMESH_TRACE_CALLS"

enum {
    TRACED_CALLS = 8192, /* for all PEs together */
    LEAST_TRACED_CALLS = 32
};

struct host_profile {
    struct host_subject subject;
    struct host_folder folder;
    uint64_t earlier_summary; /* its stamp */
};

static const struct host_format *const formats[] = {&host_summary_format, &host_page_format,
                                                    &host_trace_format, NULL};

void host_profile_plan(struct sim_plan *plan)
{
    plan->area_bytes[SIM_AREA_PROFILE] = (uint64_t)plan->rows * plan->cols * SIM_COUNTERS_BYTES;
}

bool host_profile_parse_callers(const char *text, uint64_t *callers, char error[SIM_ERROR_BYTES])
{
    return host_parse_number(text, 0, SIM_COUNTERS_CALLERS, callers) ||
           sim_error(error, "expected a number of callers from 0 to %d", SIM_COUNTERS_CALLERS);
}

static bool set_limits(struct host_subject *subject, char error[SIM_ERROR_BYTES])
{
    const char *asked = getenv(TRACE_VARIABLE);
    uint64_t limit = size_max(TRACED_CALLS / subject->group.pes, LEAST_TRACED_CALLS);
    if (asked && *asked && !host_parse_number(asked, 0, SIM_COUNTERS_CALLS, &limit))
        return sim_error(error, TRACE_VARIABLE "=%.80s: expected a number of calls from 0 to %d",
                         asked, SIM_COUNTERS_CALLS);
    subject->call_limit = (uint32_t)limit;
    uint64_t callers = 0;
    char why[SIM_ERROR_BYTES];
    asked = getenv(HOST_CALLERS_VARIABLE);
    if (asked && *asked && !host_profile_parse_callers(asked, &callers, why))
        return sim_error(error, HOST_CALLERS_VARIABLE "=%.80s: %.80s", asked, why);
    for (uint32_t pe = 0; pe < subject->group.pes; pe++) {
        struct sim_counters *counters = sim_counters_map(
            subject->segment, sim_slot_of_pe(subject->segment->header, &subject->group, pe));
        if (!counters)
            return sim_error(error, "cannot map the profile's counters: %s", strerror(errno));
        counters->call_limit = subject->call_limit;
        counters->callers = (uint32_t)callers;
        sim_mapping_close(counters, SIM_COUNTERS_BYTES);
    }
    return true;
}

static uint64_t summary_stamp(const struct host_profile *profile)
{
    char *path = host_format("%s/%s", profile->folder.path, host_summary_format.name);
    const uint64_t stamp = sim_counters_stamp(path);
    free(path);
    return stamp;
}

static void free_profile(struct host_profile *profile)
{
    host_folder_close(&profile->folder);
    free(profile);
}

struct host_profile *host_profile_open(const char *folder, const struct sim_segment *segment,
                                       const struct sim_workgroup *group,
                                       char error[SIM_ERROR_BYTES])
{
    struct host_profile *profile = host_allocate(1, sizeof *profile);
    profile->subject =
        (struct host_subject){.segment = segment, .group = *group, .begin_ns = sim_now_ns()};
    bool ready =
        host_folder_open(&profile->folder, folder, error) && set_limits(&profile->subject, error);
    for (const struct host_format *const *format = formats; ready && *format; format++)
        ready = host_folder_admits(&profile->folder, *format, error);
    if (!ready) {
        free_profile(profile);
        return NULL;
    }
    profile->earlier_summary = summary_stamp(profile);
    return profile;
}

/* One file that cannot be written does not cost the others. */
static bool write_files(const struct host_profile *profile, struct host_totals *totals,
                        FILE *report)
{
    char error[SIM_ERROR_BYTES];
    bool done = true;
    for (const struct host_format *const *format = formats; *format; format++)
        if (!host_folder_write(&profile->folder, *format, totals, error)) {
            fprintf(report, "epimesh: %s\n", error);
            done = false;
        }
    if (done)
        host_digest(report, totals, profile->folder.path);
    return done;
}

bool host_profile_finish(struct host_profile *profile, const char *program, int status,
                         FILE *report)
{
    profile->subject.program = program;
    profile->subject.status = status;
    profile->subject.end_ns = sim_now_ns();
    struct host_totals totals;
    bool done = host_totals_read(&totals, &profile->subject);
    /*
     * Under oshrun a host program is no PE, and its own board has written the profile. And a job
     * that could not start must not cost the user the last one.
     */
    const bool has_failed_to_start = status >= SIM_EXIT_FAILURE && status <= SIM_EXIT_NOT_FOUND;
    const bool keeps_files =
        totals.attached == 0 &&
        (has_failed_to_start || summary_stamp(profile) != profile->earlier_summary);
    if (!done)
        fprintf(report, "epimesh: cannot read the profile's counters: %s\n", strerror(errno));
    else if (!keeps_files)
        done = write_files(profile, &totals, report);
    host_totals_free(&totals);
    free_profile(profile);
    return done;
}
