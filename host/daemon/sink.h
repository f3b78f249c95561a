/*
 * Where relayed output goes. A thread does the writing, because the descriptor is shared with
 * other processes and so cannot be made nonblocking, and a slow reader must not stall the loop.
 */
#ifndef HOST_SINK_H
#define HOST_SINK_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>
#include <uv.h>

struct host_sink;

/* A writer that waits for a sink to take more. */
struct host_sink_waiter {
    void (*resume)(void *owner);
    void *owner;
    bool waiting;
    TAILQ_ENTRY(host_sink_waiter) link;
};

/* The descriptor stays the caller's. `changed` is called when all is written, or on an error. */
struct host_sink *host_sink_open(uv_loop_t *loop, int fd, void (*changed)(void *owner),
                                 void *owner);

/* Drops whatever is not yet written. */
void host_sink_close(struct host_sink *sink);

/*
 * Always takes the bytes. If another author left a line unfinished, that line is ended first, so
 * that no line has two authors.
 */
void host_sink_write(struct host_sink *sink, uint64_t author, const char *bytes, size_t size);

/* A number that no other author of this sink has; never 0. */
uint64_t host_sink_new_author(struct host_sink *sink);

/* Who left the last line unfinished, or 0. */
uint64_t host_sink_open_line(const struct host_sink *sink);

bool host_sink_is_full(struct host_sink *sink);
bool host_sink_is_drained(struct host_sink *sink);

/* How many bytes the reader has taken. */
uint64_t host_sink_progress(struct host_sink *sink);

/* The errno of a failed write, after which the sink discards everything; or 0. */
int host_sink_error(struct host_sink *sink);

/* Stops waiting for the reader, as if it had closed its end. */
void host_sink_abandon(struct host_sink *sink);

/* Waiters resume in the order in which they came. */
void host_sink_wait(struct host_sink *sink, struct host_sink_waiter *waiter);
void host_sink_stop_waiting(struct host_sink *sink, struct host_sink_waiter *waiter);

#endif
