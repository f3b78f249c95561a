/* Telling the user of a core file, which the kernel has put wherever the system says. */
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>

#include "host/daemon/job.h"
#include "host/util/util.h"

void host_job_describe_core_file(struct host_job *job, const struct host_core *core)
{
    if (!WIFSIGNALED(core->wait_status) || !WCOREDUMP(core->wait_status))
        return;
    struct sim_string setting = host_read_start(open("/proc/sys/kernel/core_pattern", O_RDONLY));
    char *const pattern = setting.text;
    pattern[strcspn(pattern, "\n")] = '\0';
    const int pid = (int)core->first_pid;
    fprintf(job->report, "epimesh: PE %u wrote a core file", core->pe);
    if (*pattern == '|' || *pattern == '@')
        fprintf(job->report, ", which %.*s has taken (pid %d)\n", (int)strcspn(pattern + 1, " "),
                pattern + 1, pid);
    else if (!*pattern || strchr(pattern, '%'))
        fprintf(job->report, ", named by the pattern \"%s\" (pid %d)\n", pattern, pid);
    else if (*host_read_start(open("/proc/sys/kernel/core_uses_pid", O_RDONLY)).text == '1')
        fprintf(job->report, ": %s.%d\n", pattern, pid);
    else
        fprintf(job->report, ": %s\n", pattern);
}
