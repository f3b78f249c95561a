/* A daemon's control socket. No client can stall the loop: one that tries is refused and dropped.
 */
#ifndef HOST_SERVER_H
#define HOST_SERVER_H

#include "host/control/address.h"
#include "host/control/message.h"
#include "host/daemon/mesh.h"

struct host_connection {
    struct host_server *server;
    /* For a command that leaves something behind: `closed` is called when the client is gone. */
    void (*closed)(struct host_connection *connection);
    void *state;

    /* The rest is private. */
    int fd;
    uv_poll_t poll;
    struct host_message request;
    uint64_t deadline; /* 0 between requests */
    TAILQ_ENTRY(host_connection) link;
};

struct host_command {
    const char *name;
    size_t least, most; /* words after the name */
    /* Answers with host_reply or host_refuse, now or later. The request lasts until it returns. */
    void (*run)(struct host_connection *connection, struct host_message *request);
};

/* What every daemon answers to; the last entry has no name. */
extern const struct host_command host_common_commands[];

struct host_server {
    struct host_mesh *mesh;
    const struct host_command *commands; /* tried before the common ones; may be null */
    void *owner;

    /* The rest is private. */
    int fd;
    struct sockaddr_un address;
    uv_poll_t poll;
    uv_timer_t timer;
    TAILQ_HEAD(, host_connection) connections;
};

/* Listens under `name`. If that fails, it still serves the sockets that it adopts. */
bool host_server_open(struct host_server *server, struct host_mesh *mesh, const char *name,
                      char error[SIM_ERROR_BYTES]);

/* Also after a failure to open. The loop must run once more before the structure goes. */
void host_server_close(struct host_server *server);

/* Takes over a connected socket, such as one of a pair. Null if it cannot be watched. */
struct host_connection *host_server_adopt(struct host_server *server, int fd);

/* Sends and frees a draft, which must fit the socket's buffer. Null is a plain "ok". */
void host_reply(struct host_connection *connection, struct host_draft *reply);
void host_reply_number(struct host_connection *connection, uint64_t number);
void host_refuse(struct host_connection *connection, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The structure lasts until `closed` has been called, from the loop. */
void host_connection_close(struct host_connection *connection);

#endif
