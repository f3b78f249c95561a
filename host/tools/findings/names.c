#include "host/tools/findings/names.h"

#include <ctype.h>

static bool is_spelling_of(const char *name, const char *typed)
{
    for (; *name && *name == (*typed == '_' ? '-' : tolower((unsigned char)*typed)); name++)
        typed++;
    return !*name && !*typed;
}

bool host_finding_named(const char *name, enum sim_finding *finding, char error[SIM_ERROR_BYTES])
{
    for (*finding = 0; *finding < SIM_FINDINGS; ++*finding)
        if (is_spelling_of(sim_finding_rule(*finding)->name, name))
            return true;
    return sim_error(error, "no finding is named '%.40s' (see oshrun --check list)", name);
}

bool host_finding_is_survivable(enum sim_finding finding, char error[SIM_ERROR_BYTES])
{
    const struct sim_finding_rule *rule = sim_finding_rule(finding);
    return rule->level != SIM_LEVEL_FATAL ||
           sim_error(error, "'%s' always stops the job, since a program cannot go on after it",
                     rule->name);
}

const char *host_level_name(enum sim_level level)
{
    static const char *const names[] = {[SIM_LEVEL_OFF] = "off",
                                        [SIM_LEVEL_WARN] = "warn",
                                        [SIM_LEVEL_STOP] = "stop",
                                        [SIM_LEVEL_FATAL] = "fatal"};
    return names[level];
}
