/*
 * What travels on a control socket, in either direction:
 *
 *   | "EPM" | version | uint32_t size | size bytes: words, each ended by a NUL |
 *
 * A request's first word is its command. A reply's is "ok", or "refused" and then the reason.
 * Descriptors travel with a message's first byte.
 */
#ifndef HOST_MESSAGE_H
#define HOST_MESSAGE_H

#include <sys/types.h>

#include "host/util/util.h"

#define HOST_REPLY_OK "ok"
#define HOST_REPLY_REFUSED "refused"
#define HOST_UNKNOWN_COMMAND                                                                       \
    "unknown command: run the daemon and its client from one Epimesh version"

enum {
    HOST_HEADER_BYTES = 8,
    HOST_MESSAGE_BYTES = 1 << 20, /* the most that `size` may be */
    HOST_MESSAGE_FDS = 4,
};

/* A message being written. Zeroed, it is empty. The descriptors stay the caller's. */
struct host_draft {
    struct host_bytes bytes;
    int fds[HOST_MESSAGE_FDS];
    size_t fd_count;
};

struct host_draft host_draft_new(const char *first_word);
void host_draft_add(struct host_draft *draft, const char *word);
void host_draft_add_number(struct host_draft *draft, uint64_t number);
void host_draft_add_fd(struct host_draft *draft, int fd);

/* Frees the draft. False with errno if the socket did not take all of it. */
bool host_draft_send(struct host_draft *draft, int socket);

enum host_message_state {
    HOST_MESSAGE_PARTIAL,
    HOST_MESSAGE_WHOLE,
    HOST_MESSAGE_BAD,   /* `fault` says why */
    HOST_MESSAGE_ENDED, /* the peer has closed, between messages */
};

/* A message being read. Zeroed, it is empty. */
struct host_message {
    enum host_message_state state;
    const char *fault;
    struct host_bytes bytes;
    char **words; /* once it is whole: at least one, then null */
    size_t count;
    int fds[HOST_MESSAGE_FDS]; /* to keep one, leave -1 in its place */
    size_t fd_count;
};

/* The parser. Takes bytes up to the end of one message, and returns how many. */
size_t host_message_parse(struct host_message *message, const char *bytes, size_t size);

/* Reads until the message is no longer partial, or the socket would block. */
void host_message_receive(struct host_message *message, int socket);

/* Every version frames a refusal alike, so a client of another one can read it under its own. */
void host_draft_match_version(struct host_draft *reply, const struct host_message *request);

/* Leaves it empty. */
void host_message_free(struct host_message *message);

#endif
