/* The standard input, output and error that some cores share. */
#ifndef HOST_CONSOLE_H
#define HOST_CONSOLE_H

#include "host/daemon/sink.h"

enum host_stream {
    HOST_STDOUT,
    HOST_STDERR,
    HOST_STREAMS
};

struct host_console {
    int input;
    /* One sink serves both if they lead to the same file, so that their lines cannot mix. */
    struct host_sink *sinks[HOST_STREAMS];
    bool is_terminal[HOST_STREAMS];
    uint64_t author;
};

bool host_is_same_file(int a, int b);

/* The descriptors stay the caller's. `changed` is each sink's. */
void host_console_open(struct host_console *console, uv_loop_t *loop, const int fds[3],
                       void (*changed)(void *owner), void *owner);
void host_console_close(struct host_console *console);

/* Writes the daemon's own text to standard error, between the cores' lines. */
void host_console_print(struct host_console *console, const char *text);

bool host_console_is_drained(const struct host_console *console);
uint64_t host_console_progress(const struct host_console *console);

/* Gives up on each reader that has left something unread. */
void host_console_abandon(struct host_console *console);

#endif
