#include "host/daemon/console.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool host_is_same_file(int a, int b)
{
    struct stat first;
    struct stat second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void host_console_open(struct host_console *console, uv_loop_t *loop, const int fds[3],
                       void (*changed)(void *owner), void *owner)
{
    const int out = fds[STDOUT_FILENO];
    const int err = fds[STDERR_FILENO];
    *console = (struct host_console){.input = fds[STDIN_FILENO],
                                     .is_terminal = {isatty(out), isatty(err)}};
    console->sinks[HOST_STDOUT] = host_sink_open(loop, out, changed, owner);
    console->sinks[HOST_STDERR] = host_is_same_file(out, err)
                                      ? console->sinks[HOST_STDOUT]
                                      : host_sink_open(loop, err, changed, owner);
    console->author = host_sink_new_author(console->sinks[HOST_STDERR]);
}

void host_console_close(struct host_console *console)
{
    if (console->sinks[HOST_STDERR] != console->sinks[HOST_STDOUT])
        host_sink_close(console->sinks[HOST_STDERR]);
    host_sink_close(console->sinks[HOST_STDOUT]);
}

void host_console_print(struct host_console *console, const char *text)
{
    host_sink_write(console->sinks[HOST_STDERR], console->author, text, strlen(text));
}

bool host_console_is_drained(const struct host_console *console)
{
    return host_sink_is_drained(console->sinks[HOST_STDOUT]) &&
           host_sink_is_drained(console->sinks[HOST_STDERR]);
}

uint64_t host_console_progress(const struct host_console *console)
{
    return host_sink_progress(console->sinks[HOST_STDOUT]) +
           host_sink_progress(console->sinks[HOST_STDERR]);
}

void host_console_abandon(struct host_console *console)
{
    for (int stream = 0; stream < HOST_STREAMS; stream++)
        if (!host_sink_is_drained(console->sinks[stream]))
            host_sink_abandon(console->sinks[stream]);
}
