#include "host/daemon/relay.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "host/util/util.h"
#include "sim/util/size.h"

enum {
    READ_BYTES = 64 * 1024,
    /* An unfinished line is passed on in pieces once it, or all together, pass these. */
    LONG_LINE_BYTES = 8 * 1024 * 1024,
    HELD_BYTES = 32 * 1024 * 1024,
    /* A line this short is held even then. */
    SHORT_LINE_BYTES = 4096,
};

struct host_relay {
    struct host_relay_setup setup;
    int fd;
    uv_poll_t poll;
    struct host_sink_waiter waiter;
    uint64_t author;
    struct host_bytes held; /* an unfinished line */
    bool grew, finishing;
    size_t left; /* to read, when finishing */
};

static size_t held_by_all;

static void pass_on(struct host_relay *relay, const char *bytes, size_t size)
{
    struct host_sink *sink = relay->setup.sink;
    const size_t tag_size = strlen(relay->setup.tag);
    if (tag_size == 0 || size == 0) {
        host_sink_write(sink, relay->author, bytes, size);
        return;
    }
    struct host_bytes tagged = {0};
    bool starts_line = host_sink_open_line(sink) != relay->author;
    for (const char *end = bytes + size; bytes < end; starts_line = true) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        const char *next = newline ? newline + 1 : end;
        if (starts_line)
            host_bytes_append(&tagged, relay->setup.tag, tag_size);
        host_bytes_append(&tagged, bytes, (size_t)(next - bytes));
        bytes = next;
    }
    host_sink_write(sink, relay->author, tagged.data, tagged.size);
    host_bytes_free(&tagged);
}

static void pass_on_held(struct host_relay *relay)
{
    pass_on(relay, relay->held.data, relay->held.size);
    held_by_all -= relay->held.size;
    host_bytes_free(&relay->held);
}

static void take(struct host_relay *relay, const char *bytes, size_t size)
{
    const char *last = relay->setup.alone ? bytes + size - 1 : memrchr(bytes, '\n', size);
    const size_t whole = last ? (size_t)(last - bytes) + 1 : 0;
    if (whole > 0) {
        pass_on_held(relay);
        pass_on(relay, bytes, whole);
    }
    host_bytes_append(&relay->held, bytes + whole, size - whole);
    held_by_all += size - whole;
    relay->grew = true;
    if (relay->held.size > (held_by_all > HELD_BYTES ? SHORT_LINE_BYTES : LONG_LINE_BYTES))
        pass_on_held(relay);
}

static void on_closed(uv_handle_t *handle)
{
    struct host_relay *relay = handle->data;
    relay->setup.closed(relay->setup.owner, relay);
    free(relay);
}

static void close_relay(struct host_relay *relay)
{
    pass_on_held(relay);
    host_sink_stop_waiting(relay->setup.sink, &relay->waiter);
    uv_close((uv_handle_t *)&relay->poll, on_closed);
    host_close(&relay->fd);
}

/* Reads once. Returns whether the relay is still open and reading. */
static bool pump(struct host_relay *relay)
{
    /* Closing the pipe hands the core the SIGPIPE that it would have had without us. */
    if (host_sink_error(relay->setup.sink) || (relay->finishing && relay->left == 0)) {
        close_relay(relay);
        return false;
    }
    if (host_sink_is_full(relay->setup.sink)) {
        uv_poll_stop(&relay->poll);
        host_sink_wait(relay->setup.sink, &relay->waiter);
        return false;
    }
    char bytes[READ_BYTES];
    const ssize_t size = read(relay->fd, bytes, sizeof bytes);
    if (size > 0) {
        if (relay->setup.received)
            relay->setup.received(relay->setup.owner, bytes, (size_t)size);
        take(relay, bytes, (size_t)size);
        relay->left -= size_min(relay->left, (size_t)size);
    } else if (size == 0 || errno != EAGAIN || relay->finishing) {
        close_relay(relay);
        return false;
    }
    return true;
}

static void on_readable(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    pump(handle->data);
}

static void resume(void *owner)
{
    struct host_relay *relay = owner;
    while (pump(relay))
        if (!relay->finishing) {
            uv_poll_start(&relay->poll, UV_READABLE, on_readable);
            return;
        }
}

struct host_relay *host_relay_open(uv_loop_t *loop, int fd, const struct host_relay_setup *setup)
{
    struct host_relay *relay = host_allocate(1, sizeof *relay);
    const int error = uv_poll_init(loop, &relay->poll, fd);
    if (error) {
        close(fd);
        free(relay);
        errno = -error;
        return NULL;
    }
    relay->setup = *setup;
    relay->fd = fd;
    relay->author = host_sink_new_author(setup->sink);
    relay->waiter = (struct host_sink_waiter){.resume = resume, .owner = relay};
    relay->poll.data = relay;
    uv_poll_start(&relay->poll, UV_READABLE, on_readable);
    return relay;
}

void host_relay_finish(struct host_relay *relay)
{
    if (relay->finishing || relay->fd < 0)
        return;
    int size = 0;
    ioctl(relay->fd, FIONREAD, &size);
    relay->finishing = true;
    relay->left = (size_t)size;
    if (!relay->waiter.waiting)
        resume(relay);
}

bool host_relay_flush(struct host_relay *relay)
{
    int unread = 0;
    while (relay->fd >= 0 && !relay->waiter.waiting && ioctl(relay->fd, FIONREAD, &unread) == 0 &&
           unread > 0 && pump(relay))
        continue;
    if (relay->waiter.waiting)
        return false;
    pass_on_held(relay);
    return true;
}

bool host_relay_is_stalled(const struct host_relay *relay)
{
    return relay->waiter.waiting;
}

bool host_relay_has_unread(const struct host_relay *relay)
{
    int size = 0;
    return relay->fd >= 0 && ioctl(relay->fd, FIONREAD, &size) == 0 && size > 0;
}

bool host_relay_holds_text(const struct host_relay *relay)
{
    return relay->held.size > 0;
}

void host_relay_show_prompt(struct host_relay *relay)
{
    const uint64_t open_line = host_sink_open_line(relay->setup.sink);
    if (!relay->grew && !relay->waiter.waiting && (!open_line || open_line == relay->author))
        pass_on_held(relay);
    relay->grew = false;
}
