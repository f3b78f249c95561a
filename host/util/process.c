#include "host/util/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/util/proc.h"

enum {
    TEXT_BYTES = 512
};

/* Leaves `text` empty if the process is gone. */
static void read_file(pid_t pid, const char *name, char text[TEXT_BYTES])
{
    const int fd = sim_proc_open(pid, name);
    const ssize_t size = fd < 0 ? 0 : read(fd, text, TEXT_BYTES - 1);
    text[size < 0 ? 0 : size] = '\0';
    if (fd >= 0)
        close(fd);
}

int host_exit_status(int wait_status)
{
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

bool host_process_is_debugged(pid_t pid)
{
    const pid_t tracer = sim_proc_status(pid).tracer;
    if (tracer == 0 || tracer == getpid())
        return false;
    char name[TEXT_BYTES];
    read_file(tracer, "comm", name);
    return !strstr(name, "trace");
}

bool host_process_is_stopped(pid_t pid)
{
    return sim_proc_status(pid).state == 'T';
}

bool host_process_is_reading_input(pid_t pid)
{
    char text[TEXT_BYTES];
    char *arguments = text;
    read_file(pid, "syscall", text);
    return strtol(text, &arguments, 10) == SYS_read &&
           strncmp(arguments, " 0x0 ", strlen(" 0x0 ")) == 0;
}
