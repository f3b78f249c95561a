/* Carries one output stream of one core from its pipe to a sink, in whole lines. */
#ifndef HOST_RELAY_H
#define HOST_RELAY_H

#include "host/daemon/sink.h"

enum {
    HOST_TAG_BYTES = 16
};

struct host_relay;

struct host_relay_setup {
    struct host_sink *sink;
    char tag[HOST_TAG_BYTES]; /* put before every line */
    bool alone;               /* nobody else writes to the sink, so nothing need be held back */
    /* Sees the bytes as they are read. May be null. */
    void (*received)(void *owner, const char *bytes, size_t size);
    /* Called from the loop once everything has gone to the sink. The relay is then freed. */
    void (*closed)(void *owner, struct host_relay *relay);
    void *owner;
};

/* Takes over `fd`, a pipe's read end. Null with errno on failure. */
struct host_relay *host_relay_open(uv_loop_t *loop, int fd, const struct host_relay_setup *setup);

/* Relays what the pipe holds now and closes, even if some process still has the other end. */
void host_relay_finish(struct host_relay *relay);

/* Relays what the pipe holds now, an unfinished line too. False if the sink has no room for it. */
bool host_relay_flush(struct host_relay *relay);

/* Whether it has stopped reading until the sink has room. */
bool host_relay_is_stalled(const struct host_relay *relay);

/* Whether its pipe holds anything. */
bool host_relay_has_unread(const struct host_relay *relay);

bool host_relay_holds_text(const struct host_relay *relay);

/* Passes on an unfinished line, such as a prompt, that has not grown since the last call. */
void host_relay_show_prompt(struct host_relay *relay);

#endif
