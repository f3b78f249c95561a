#include "host/util/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/util/util.h"

int host_exit_status(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

bool host_process_is_debugged(pid_t pid)
{
    const pid_t tracer = sim_proc_status(pid).tracer;
    return tracer != 0 && tracer != getpid() &&
           !strstr(host_read_start(sim_proc_open(tracer, "comm")).text, "trace");
}

struct sim_proc_status host_process_untraced(pid_t thread)
{
    enum {
        NAP_US = 1000,
        MOST_NAPS = 2000
    };
    for (int naps = 0;; naps++, usleep(NAP_US)) {
        const struct sim_proc_status status = sim_proc_status(thread);
        if (!status.tracer || naps == MOST_NAPS ||
            strcmp(host_read_start(sim_proc_open(status.tracer, "comm")).text,
                   HOST_TRACER_NAME "\n") != 0)
            return status;
        kill(status.tracer, HOST_TRACER_SIGNAL);
    }
}

bool host_process_is_stopped(pid_t pid)
{
    return sim_proc_status(pid).state == 'T';
}

bool host_process_is_reading_input(pid_t pid)
{
    const struct sim_string call = host_read_start(sim_proc_open(pid, "syscall"));
    char *arguments = NULL;
    return strtol(call.text, &arguments, 10) == SYS_read &&
           strncmp(arguments, " 0x0 ", strlen(" 0x0 ")) == 0;
}
