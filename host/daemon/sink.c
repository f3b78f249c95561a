#include "host/daemon/sink.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/daemon/spawn.h"
#include "host/util/util.h"
#include "sim/util/size.h"

enum {
    FULL_BYTES = 256 * 1024,
    WRITE_BYTES = 64 * 1024, /* small enough that a slow reader's progress shows */
};

struct host_sink {
    int fd;
    void (*changed)(void *owner);
    void *owner;
    uv_async_t wakeup;
    TAILQ_HEAD(, host_sink_waiter) waiters;
    uint64_t authors, open_line;
    pthread_t writer;
    bool has_writer;

    pthread_mutex_t mutex; /* guards the rest, but for the bytes of `writing` */
    pthread_cond_t work;
    struct host_bytes queued, writing;
    uint64_t progress;
    int error;
    bool closing;
};

/* The only place where the writer can be cancelled. That would leave ASan's redzones in place. */
__attribute__((no_sanitize("address"))) static ssize_t write_blocking(int fd, const char *bytes,
                                                                      size_t size)
{
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    ssize_t written = 0;
    while ((written = write(fd, bytes, size)) < 0 && (errno == EAGAIN || errno == EINTR))
        poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
    if (written < 0)
        written = -errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    return written;
}

/* Called, and returns, with the mutex held. */
static void write_batch(struct host_sink *sink)
{
    for (size_t done = 0; done < sink->writing.size && !sink->error;) {
        const size_t size = size_min(sink->writing.size - done, WRITE_BYTES);
        pthread_mutex_unlock(&sink->mutex);
        const ssize_t written = write_blocking(sink->fd, sink->writing.data + done, size);
        pthread_mutex_lock(&sink->mutex);
        if (written < 0) {
            sink->error = (int)-written;
        } else {
            done += (size_t)written;
            sink->progress += (uint64_t)written;
        }
    }
    sink->writing.size = 0;
}

/* Called, and returns, with the mutex held. */
static void write_queued(struct host_sink *sink)
{
    const struct host_bytes spare = sink->writing;
    sink->writing = sink->queued;
    sink->queued = spare;
    if (sink->writing.size >= FULL_BYTES)
        uv_async_send(&sink->wakeup);
    write_batch(sink);
    if (sink->queued.size == 0 || sink->error)
        uv_async_send(&sink->wakeup);
}

/* With every signal blocked, a closed reader is an error to the writer and no SIGPIPE. */
static void *write_until_closed(void *argument)
{
    struct host_sink *sink = argument;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_mutex_lock(&sink->mutex);
    while (!sink->closing) {
        if (sink->queued.size == 0)
            pthread_cond_wait(&sink->work, &sink->mutex);
        else
            write_queued(sink);
    }
    pthread_mutex_unlock(&sink->mutex);
    return NULL;
}

static void on_writer_progress(uv_async_t *handle)
{
    struct host_sink *sink = handle->data;
    while (!TAILQ_EMPTY(&sink->waiters) && !host_sink_is_full(sink)) {
        struct host_sink_waiter *waiter = TAILQ_FIRST(&sink->waiters);
        host_sink_stop_waiting(sink, waiter);
        waiter->resume(waiter->owner);
    }
    sink->changed(sink->owner);
}

struct host_sink *host_sink_open(uv_loop_t *loop, int fd, void (*changed)(void *owner), void *owner)
{
    struct host_sink *sink = host_allocate(1, sizeof *sink);
    sink->fd = fd;
    sink->changed = changed;
    sink->owner = owner;
    TAILQ_INIT(&sink->waiters);
    pthread_mutex_init(&sink->mutex, NULL);
    pthread_cond_init(&sink->work, NULL);
    uv_async_init(loop, &sink->wakeup, on_writer_progress);
    sink->wakeup.data = sink;
    return sink;
}

static void free_sink(uv_handle_t *handle)
{
    struct host_sink *sink = handle->data;
    host_bytes_free(&sink->queued);
    host_bytes_free(&sink->writing);
    pthread_mutex_destroy(&sink->mutex);
    pthread_cond_destroy(&sink->work);
    free(sink);
}

void host_sink_close(struct host_sink *sink)
{
    pthread_mutex_lock(&sink->mutex);
    sink->closing = true;
    const bool stuck = sink->writing.size > 0;
    pthread_cond_signal(&sink->work);
    pthread_mutex_unlock(&sink->mutex);
    if (stuck)
        pthread_cancel(sink->writer);
    if (sink->has_writer)
        pthread_join(sink->writer, NULL);
    uv_close((uv_handle_t *)&sink->wakeup, free_sink);
}

void host_sink_write(struct host_sink *sink, uint64_t author, const char *bytes, size_t size)
{
    if (size == 0)
        return;
    if (!sink->has_writer) /* only now, as most jobs leave one stream unused */
        sink->has_writer = host_start_quiet_thread(&sink->writer, write_until_closed, sink);
    pthread_mutex_lock(&sink->mutex);
    if (!sink->error) {
        if (sink->open_line && sink->open_line != author)
            host_bytes_append(&sink->queued, "\n", 1);
        host_bytes_append(&sink->queued, bytes, size);
        if (!sink->has_writer) /* as under ulimit -u, which the report must get out to say */
            write_queued(sink);
    }
    pthread_mutex_unlock(&sink->mutex);
    pthread_cond_signal(&sink->work);
    sink->open_line = bytes[size - 1] == '\n' ? 0 : author;
}

uint64_t host_sink_new_author(struct host_sink *sink)
{
    return ++sink->authors;
}

uint64_t host_sink_open_line(const struct host_sink *sink)
{
    return sink->open_line;
}

/* What the writer's side looks like at one moment. */
struct level {
    size_t queued, writing;
    uint64_t progress;
    int error;
};

static struct level level_of(struct host_sink *sink)
{
    pthread_mutex_lock(&sink->mutex);
    const struct level level = {sink->queued.size, sink->writing.size, sink->progress, sink->error};
    pthread_mutex_unlock(&sink->mutex);
    return level;
}

bool host_sink_is_full(struct host_sink *sink)
{
    const struct level level = level_of(sink);
    return !level.error && level.queued >= FULL_BYTES;
}

bool host_sink_is_drained(struct host_sink *sink)
{
    const struct level level = level_of(sink);
    return level.error || level.queued + level.writing == 0;
}

uint64_t host_sink_progress(struct host_sink *sink)
{
    return level_of(sink).progress;
}

int host_sink_error(struct host_sink *sink)
{
    return level_of(sink).error;
}

void host_sink_abandon(struct host_sink *sink)
{
    pthread_mutex_lock(&sink->mutex);
    if (!sink->error)
        sink->error = EPIPE;
    pthread_mutex_unlock(&sink->mutex);
    uv_async_send(&sink->wakeup);
}

void host_sink_wait(struct host_sink *sink, struct host_sink_waiter *waiter)
{
    if (!waiter->waiting)
        TAILQ_INSERT_TAIL(&sink->waiters, waiter, link);
    waiter->waiting = true;
}

void host_sink_stop_waiting(struct host_sink *sink, struct host_sink_waiter *waiter)
{
    if (waiter->waiting)
        TAILQ_REMOVE(&sink->waiters, waiter, link);
    waiter->waiting = false;
}
