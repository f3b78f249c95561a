/*
 * Collects every child of the process, and adopts what those leave behind. A process can have
 * only one, and no children that others wait for.
 */
#ifndef HOST_REAPER_H
#define HOST_REAPER_H

#include <sys/queue.h>
#include <uv.h>

struct host_child {
    pid_t pid; /* 0 once it is reaped */
    void (*exited)(void *owner, int wait_status);
    void *owner;
    LIST_ENTRY(host_child) link;
};

enum {
    HOST_REAPER_BUCKETS = 1024
};

struct host_reaper {
    uv_signal_t signal;
    LIST_HEAD(host_children, host_child) buckets[HOST_REAPER_BUCKETS];
};

void host_reaper_open(struct host_reaper *reaper, uv_loop_t *loop);
void host_reaper_close(struct host_reaper *reaper);
void host_reaper_watch(struct host_reaper *reaper, struct host_child *child);

/*
 * Collects a child or a traced thread that has ended; 0 or -1 if there is none. On the way it lets
 * go of any thread that has stopped only after its tracer gave up waiting, as in a long system
 * call.
 */
pid_t host_reap(int *status);

#endif
