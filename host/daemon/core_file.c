/* Telling the user of a core file, which the kernel has put wherever the system says. */
#include <string.h>
#include <sys/wait.h>

#include "host/daemon/job.h"

enum {
    SETTING_BYTES = 256
};

static void read_setting(const char *path, char text[SETTING_BYTES])
{
    FILE *file = fopen(path, "re");
    if (!file || !fgets(text, SETTING_BYTES, file))
        *text = '\0';
    if (file)
        fclose(file);
    text[strcspn(text, "\n")] = '\0';
}

void host_job_describe_core_file(struct host_job *job, const struct host_core *core)
{
    if (!WIFSIGNALED(core->wait_status) || !WCOREDUMP(core->wait_status))
        return;
    char pattern[SETTING_BYTES], uses_pid[SETTING_BYTES];
    read_setting("/proc/sys/kernel/core_pattern", pattern);
    read_setting("/proc/sys/kernel/core_uses_pid", uses_pid);
    const int pid = (int)core->group; /* which it led */
    fprintf(job->report, "epimesh: PE %u wrote a core file", core->pe);
    if (*pattern == '|' || *pattern == '@')
        fprintf(job->report, ", which %.*s has taken (pid %d)\n", (int)strcspn(pattern + 1, " "),
                pattern + 1, pid);
    else if (!*pattern || strchr(pattern, '%'))
        fprintf(job->report, ", named by the pattern \"%s\" (pid %d)\n", pattern, pid);
    else if (*uses_pid == '1')
        fprintf(job->report, ": %s.%d\n", pattern, pid);
    else
        fprintf(job->report, ": %s\n", pattern);
}
