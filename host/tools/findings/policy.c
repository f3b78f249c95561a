#include "host/tools/findings/policy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/findings/names.h"
#include "host/tools/findings/sarif.h"
#include "host/util/lines.h"

static _Noreturn void list_findings(void)
{
    for (enum sim_finding finding = 0; finding < SIM_FINDINGS; finding++) {
        const struct sim_finding_rule *rule = sim_finding_rule(finding);
        printf("%-22s %-6s %s\n", rule->name, host_level_name(rule->level), rule->description);
    }
    exit(0);
}

static bool read_level(char *setting, enum sim_level levels[SIM_FINDINGS],
                       char error[SIM_ERROR_BYTES])
{
    const char *name = host_trim(strsep(&setting, "="));
    const char *word = setting ? host_trim(setting) : "";
    enum sim_finding finding;
    if (!host_finding_named(name, &finding, error))
        return false;
    enum sim_level level = SIM_LEVEL_OFF;
    while (level <= SIM_LEVEL_STOP && strcasecmp(word, host_level_name(level)) != 0)
        level++;
    if (level > SIM_LEVEL_STOP)
        return sim_error(error, "expected NAME=off, NAME=warn or NAME=stop");
    if (!host_finding_is_survivable(finding, error))
        return level == SIM_LEVEL_STOP;
    levels[finding] = level;
    return true;
}

/* One NAME=LEVEL, or several with commas between them. */
static bool read_levels(const char *value, enum sim_level levels[SIM_FINDINGS],
                        char error[SIM_ERROR_BYTES])
{
    char *copy = host_format("%s", value);
    bool good = true;
    for (char *rest = copy; good && rest;)
        good = read_level(strsep(&rest, ","), levels, error);
    free(copy);
    return good;
}

static bool check(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    enum sim_level levels[SIM_FINDINGS];
    if (strcasecmp(value, "list") == 0 && request->command)
        list_findings();
    return read_levels(value, levels, error);
}

static bool begin_sarif(struct host_request *request, const char *value,
                        char error[SIM_ERROR_BYTES])
{
    if (strncmp(value, "--", 2) == 0)
        return sim_error(error, "expected a file's name, and not an option");
    char *path = host_request_path(request, value);
    const char *begun = host_request_getenv(request, SIM_SARIF_VARIABLE);
    const bool good = (begun && strcmp(begun, path) == 0) || host_sarif_create(path, error);
    if (good && !request->environment)
        setenv(SIM_SARIF_VARIABLE, path, 1);
    free(path);
    return good;
}

const struct host_option host_policy_options[] = {
    {"--check", NULL, "NAME=LEVEL", check,
     .help = "set a finding to off, warn or stop; `--check list` names them",
     .reach = HOST_REACH_ALL},
    {"--strict", NULL, NULL, NULL, .help = "stop the job at a warning too",
     .reach = HOST_REACH_ALL},
    {"--keep-going", NULL, NULL, NULL, .help = "report every finding that the program can survive",
     .reach = HOST_REACH_ALL},
    {"--suppress", NULL, "FILE", NULL,
     .help = "ignore the findings that FILE's lines NAME:PATTERN match", .reach = HOST_REACH_ALL},
    {"--findings", NULL, "FILE", begin_sarif, .help = "also write the findings to FILE, as SARIF",
     .reach = HOST_REACH_ALL},
    {0},
};

static bool read_suppressions(struct host_policy *policy, const struct host_request *request,
                              const char *file, char error[SIM_ERROR_BYTES])
{
    char reason[SIM_ERROR_BYTES];
    char *path = host_request_path(request, file);
    const bool good = host_suppressions_read(&policy->suppressions, path, reason);
    free(path);
    return good || sim_error(error, "--suppress %.80s: %s", file, reason);
}

bool host_policy_read(struct host_policy *policy, const struct host_request *request,
                      char error[SIM_ERROR_BYTES])
{
    const char *sarif = host_option_value(request, "--findings");
    if (!sarif)
        sarif = host_request_getenv(request, SIM_SARIF_VARIABLE);
    *policy = (struct host_policy){.keeps_going = host_option_value(request, "--keep-going"),
                                   .sarif = sarif ? host_request_path(request, sarif) : NULL,
                                   .program = request->path ? request->path : "."};
    for (enum sim_finding finding = 0; finding < SIM_FINDINGS; finding++)
        policy->levels[finding] = sim_finding_rule(finding)->level;
    for (size_t i = 0; i < request->given_count; i++) {
        const char *word = request->given[i], *equals = strchrnul(word, '=');
        if ((host_same_name("--check", word) && !read_levels(equals + 1, policy->levels, error)) ||
            (host_same_name("--suppress", word) &&
             !read_suppressions(policy, request, equals + 1, error)))
            return false;
    }
    policy->is_strict = host_option_value(request, "--strict");
    for (enum sim_finding finding = 0; policy->is_strict && finding < SIM_FINDINGS; finding++)
        if (policy->levels[finding] == SIM_LEVEL_WARN)
            policy->levels[finding] = SIM_LEVEL_STOP;
    return true;
}

void host_policy_free(struct host_policy *policy)
{
    host_suppressions_free(&policy->suppressions);
    free(policy->sarif);
}

enum sim_level host_policy_level_in_pe(const struct host_policy *policy, enum sim_finding finding)
{
    const bool may_go_on =
        policy->keeps_going || host_suppressions_name(&policy->suppressions, finding);
    return policy->levels[finding] == SIM_LEVEL_STOP && may_go_on ? SIM_LEVEL_WARN
                                                                  : policy->levels[finding];
}
