#include "sim/util/cpus.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/util/size.h"

uint32_t sim_cpus_allowed(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

/* The `index`th number on a cgroup file's first line; 0 if there is none, as for "max". */
static long long read_number(const char *root, const char *group, const char *name, int index)
{
    char path[PATH_MAX], line[64];
    if (snprintf(path, sizeof path, "%s%s/%s", root, group, name) >= (int)sizeof path)
        return 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *text = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; text && i <= index; i++)
        number = strtoll(text, &text, 10);
    return number;
}

static size_t group_quota(const char *group, bool unified)
{
    const char *const root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    const long long quota = read_number(root, group, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return UINT32_MAX;
    const long long period =
        read_number(root, group, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return period > 0 ? size_max(1, (size_t)(quota / period)) : UINT32_MAX;
}

uint32_t sim_cpus_quota(void)
{
    size_t cpus = UINT32_MAX;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return UINT32_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups)) {
        const bool unified = strncmp(line, "0::", 3) == 0;
        char *const group = strchr(line, '/');
        if (!group || !(unified || strstr(line, ":cpu,") || strstr(line, ":cpu:")))
            continue;
        for (char *end = strchr(group, '\n'); end; end = strrchr(group, '/')) {
            *end = '\0';
            cpus = size_min(cpus, group_quota(group, unified));
        }
    }
    fclose(groups);
    return (uint32_t)cpus;
}

void sim_cpus_shorten_slice(void)
{
    enum {
        SHORTEST_SLICE_NS = 100000
    };
    struct { /* the kernel's sched_attr, whose header clashes with the C library's */
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0) {
        attributes.runtime = SHORTEST_SLICE_NS;
        syscall(SYS_sched_setattr, 0, &attributes, 0);
    }
}
