/* --profile in a job's life. */
#include "host/daemon/hooks.h"

#include <stdlib.h>
#include <string.h>

#include "host/daemon/job.h"
#include "host/daemon/options.h"
#include "host/tools/profile/profile.h"
#include "host/util/util.h"

extern const struct host_tool host_profile_tool;

static bool set_folder(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    request->options |= SIM_OPTION_PROFILE;
    return *value || sim_error(error, "expected a folder");
}

static bool set_callers(struct host_request *request, const char *value,
                        char error[SIM_ERROR_BYTES])
{
    (void)request;
    uint64_t callers;
    return host_profile_parse_callers(value, &callers, error) &&
           setenv(HOST_CALLERS_VARIABLE, value, 1) == 0;
}

static bool planned(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    if (request->options & SIM_OPTION_PROFILE)
        host_profile_plan(&request->plan);
    else if (host_option_value(request, "--profile-callers"))
        return sim_error(error, "--profile-callers needs --profile DIR");
    return true;
}

static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    const char *folder = host_option_value(job->request, "--profile");
    if (!folder)
        return true;
    struct host_profile *profile =
        host_profile_open(folder, &job->mesh->segment, &job->workgroup, error);
    *host_tool_state(job, &host_profile_tool) = profile;
    /* The program may be a host, which starts a board of its own. */
    char *absolute = profile ? realpath(folder, NULL) : NULL;
    if (absolute)
        setenv(HOST_PROFILE_VARIABLE, absolute, 1);
    free(absolute);
    return profile != NULL;
}

static void ended(struct host_job *job)
{
    struct host_profile *profile = *host_tool_state(job, &host_profile_tool);
    if (!profile)
        return;
    char *const *argv = job->request->argv;
    struct host_bytes command = {0};
    for (; *argv; argv++) {
        host_bytes_append(&command, *argv, strlen(*argv));
        host_bytes_append(&command, argv[1] ? " " : "", 1);
    }
    if (!host_profile_finish(profile, command.data, job->status, job->report) && job->status == 0)
        job->status = SIM_EXIT_FAILURE;
    host_bytes_free(&command);
}

static const struct host_option options[] = {
    {"--profile", NULL, "DIR", set_folder, .help = "write a report of the mesh's traffic in DIR",
     .own_mesh = HOST_UNSET_BOARD},
    {"--profile-callers", NULL, "N", set_callers, .help = "tell its lines apart by up to N callers",
     .own_mesh = HOST_UNSET_BOARD},
    {0},
};

const struct host_tool host_profile_tool = {
    .options = options, .planned = planned, .start = start, .ended = ended};
