#include "host/daemon/feature.h"

#include "host/daemon/job.h"

extern const struct host_feature host_chip_feature;
extern const struct host_feature host_gdb_feature;
extern const struct host_feature host_profile_feature;
extern const struct host_feature host_prompt_feature;
extern const struct host_feature host_report_feature;
extern const struct host_feature host_seed_feature;
extern const struct host_feature host_timeout_feature;

/* clang-format off */
static const struct host_feature *const features[] = {
    &host_chip_feature,
    &host_gdb_feature,
    &host_prompt_feature,
    &host_seed_feature,
    &host_report_feature,
    &host_timeout_feature,
    &host_profile_feature,
};
/* clang-format on */

size_t host_feature_count(void)
{
    return sizeof features / sizeof features[0]; /* NOLINT(bugprone-sizeof-expression) */
}

void **host_feature_state(struct host_job *job, const struct host_feature *feature)
{
    size_t index = 0;
    while (index + 1 < host_feature_count() && features[index] != feature)
        index++;
    return &job->feature_states[index];
}

bool host_features_plan(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->plan && !features[i]->plan(request, error))
            return false;
    return true;
}

bool host_features_planned(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->planned && !features[i]->planned(request, error))
            return false;
    return true;
}

bool host_features_start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->start && !features[i]->start(job, error))
            return false;
    return true;
}

void host_features_tick(struct host_job *job)
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->tick)
            features[i]->tick(job);
}

bool host_features_report(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->report && features[i]->report(job, core))
            return true;
    return false;
}

bool host_features_crash(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->crash && features[i]->crash(job, core))
            return true;
    return false;
}

bool host_features_timeout(struct host_job *job)
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->timeout && features[i]->timeout(job))
            return true;
    return false;
}

void host_features_exited(struct host_job *job, struct host_core *core)
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->exited)
            features[i]->exited(job, core);
}

void host_features_ending(struct host_job *job)
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->ending)
            features[i]->ending(job);
}

void host_features_ended(struct host_job *job)
{
    for (size_t i = 0; i < host_feature_count(); i++)
        if (features[i]->ended)
            features[i]->ended(job);
}
