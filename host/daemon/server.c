#include "host/daemon/server.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STALL_MS = 2000, /* for the first request to begin, and for any to arrive whole */
    CHECK_MS = 250,
    MOST_UNFINISHED = 16, /* requests that may be on their way at once */
    BACKLOG = 128,
};

static void on_connection_closed(uv_handle_t *handle)
{
    struct host_connection *connection = handle->data;
    if (connection->closed)
        connection->closed(connection);
    host_message_free(&connection->request);
    free(connection);
}

void host_connection_close(struct host_connection *connection)
{
    if (connection->fd < 0)
        return;
    TAILQ_REMOVE(&connection->server->connections, connection, link);
    uv_close((uv_handle_t *)&connection->poll, on_connection_closed);
    host_close(&connection->fd);
}

void host_reply(struct host_connection *connection, struct host_draft *reply)
{
    struct host_draft plain = {0};
    if (!reply)
        host_draft_add(&plain, HOST_REPLY_OK);
    if (!host_draft_send(reply ? reply : &plain, connection->fd))
        host_connection_close(connection);
}

void host_reply_number(struct host_connection *connection, uint64_t number)
{
    struct host_draft reply = host_draft_new(HOST_REPLY_OK);
    host_draft_add_number(&reply, number);
    host_reply(connection, &reply);
}

void host_refuse(struct host_connection *connection, const char *format, ...)
{
    char reason[SIM_ERROR_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    struct host_draft reply = host_draft_new(HOST_REPLY_REFUSED);
    host_draft_add(&reply, reason);
    host_draft_match_version(&reply, &connection->request);
    host_reply(connection, &reply);
}

static void refuse_and_close(struct host_connection *connection, const char *reason)
{
    host_refuse(connection, "%s", reason);
    host_connection_close(connection);
}

static const struct host_command *find_command(const struct host_command *command, const char *name)
{
    for (; command && command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

static void dispatch(struct host_connection *connection, struct host_message *request)
{
    const struct host_command *command =
        find_command(connection->server->commands, request->words[0]);
    if (!command)
        command = find_command(host_common_commands, request->words[0]);
    if (!command)
        host_refuse(connection, HOST_UNKNOWN_COMMAND);
    else if (request->count - 1 < command->least || request->count - 1 > command->most)
        host_refuse(connection, "wrong number of words for %s", command->name);
    else
        command->run(connection, request);
}

static void on_check(uv_timer_t *timer);

static void check_soon(struct host_server *server)
{
    if (!uv_is_active((uv_handle_t *)&server->timer))
        uv_timer_start(&server->timer, on_check, CHECK_MS, 0);
}

static void start_clock(struct host_connection *connection)
{
    connection->deadline = uv_now(connection->poll.loop) + STALL_MS;
    check_soon(connection->server);
}

static void serve(struct host_connection *connection)
{
    struct host_message *request = &connection->request;
    host_message_receive(request, connection->fd);
    switch (request->state) {
    case HOST_MESSAGE_PARTIAL:
        if (!connection->deadline && request->bytes.size > 0)
            start_clock(connection);
        break;
    case HOST_MESSAGE_WHOLE:
        connection->deadline = 0;
        dispatch(connection, request);
        host_message_free(request);
        break;
    case HOST_MESSAGE_BAD:
        refuse_and_close(connection, request->fault);
        break;
    case HOST_MESSAGE_ENDED:
        host_connection_close(connection);
        break;
    }
}

static void on_readable(uv_poll_t *handle, int status, int events)
{
    (void)events;
    if (status < 0)
        host_connection_close(handle->data);
    else
        serve(handle->data);
}

struct host_connection *host_server_adopt(struct host_server *server, int fd)
{
    struct host_connection *connection = host_allocate(1, sizeof *connection);
    if (uv_poll_init(server->mesh->loop, &connection->poll, fd) != 0) {
        close(fd);
        free(connection);
        return NULL;
    }
    connection->server = server;
    connection->fd = fd;
    connection->poll.data = connection;
    TAILQ_INSERT_TAIL(&server->connections, connection, link);
    uv_poll_start(&connection->poll, UV_READABLE, on_readable);
    return connection;
}

/* Drops the slowest client and not the new one, so that idle clients cannot block the socket. */
static void limit_unfinished(struct host_server *server)
{
    struct host_connection *oldest = NULL;
    size_t count = 0;
    for (struct host_connection *each = TAILQ_FIRST(&server->connections); each;
         each = TAILQ_NEXT(each, link))
        if (each->deadline && count++ == 0)
            oldest = each;
    if (count > MOST_UNFINISHED)
        refuse_and_close(oldest, "too many connections");
}

static void on_caller(uv_poll_t *handle, int status, int events)
{
    (void)status, (void)events;
    struct host_server *server = handle->data;
    const int fd = accept4(server->fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0) {
        /* Out of descriptors, the socket stays readable. */
        uv_poll_stop(handle);
        check_soon(server);
        return;
    }
    struct host_connection *connection = host_server_adopt(server, fd);
    if (connection && !host_peer_is_owner(fd)) {
        refuse_and_close(connection, "only the owner of a job may look into it");
    } else if (connection) {
        start_clock(connection);
        limit_unfinished(server);
    }
}

static void on_check(uv_timer_t *timer)
{
    struct host_server *server = timer->data;
    const uint64_t now = uv_now(timer->loop);
    for (struct host_connection *each = TAILQ_FIRST(&server->connections), *next = NULL; each;
         each = next) {
        next = TAILQ_NEXT(each, link);
        char byte = 0;
        /* If bytes are waiting to be read, the daemon was slow and not the client. */
        if (each->deadline && now >= each->deadline && recv(each->fd, &byte, 1, MSG_PEEK) <= 0)
            refuse_and_close(each, "the message did not arrive in time");
        else if (each->deadline)
            check_soon(server);
    }
    if (server->fd >= 0 && !uv_is_active((uv_handle_t *)&server->poll))
        uv_poll_start(&server->poll, UV_READABLE, on_caller);
}

static bool bind_address(int fd, const struct sockaddr_un *address)
{
    return bind(fd, (const struct sockaddr *)address, sizeof *address) == 0;
}

static bool listen_as(struct host_server *server, const char *name, char error[SIM_ERROR_BYTES])
{
    const struct sockaddr_un *address = &server->address;
    if (!host_address_of(name, &server->address, error))
        return false;
    host_address_sweep();
    server->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (server->fd < 0)
        return sim_error(error, "cannot make a socket: %s", strerror(errno));
    fchmod(server->fd, S_IRUSR | S_IWUSR); /* Linux gives the file the socket's mode */
    if (!bind_address(server->fd, address)) {
        if (errno != EADDRINUSE)
            return sim_error(error, "cannot make %s: %s", address->sun_path, strerror(errno));
        if (!host_address_reclaim(address) || !bind_address(server->fd, address))
            return sim_error(error, "%s is already running", name);
    }
    if (listen(server->fd, BACKLOG) < 0 ||
        uv_poll_init(server->mesh->loop, &server->poll, server->fd) != 0) {
        unlink(address->sun_path);
        return sim_error(error, "cannot listen on %s", address->sun_path);
    }
    server->poll.data = server;
    uv_poll_start(&server->poll, UV_READABLE, on_caller);
    return true;
}

bool host_server_open(struct host_server *server, struct host_mesh *mesh, const char *name,
                      char error[SIM_ERROR_BYTES])
{
    *server = (struct host_server){.mesh = mesh, .fd = -1};
    TAILQ_INIT(&server->connections);
    uv_timer_init(mesh->loop, &server->timer);
    server->timer.data = server;
    if (listen_as(server, name, error))
        return true;
    host_close(&server->fd);
    return false;
}

void host_server_close(struct host_server *server)
{
    while (!TAILQ_EMPTY(&server->connections))
        host_connection_close(TAILQ_FIRST(&server->connections));
    uv_close((uv_handle_t *)&server->timer, NULL);
    if (server->fd >= 0) {
        unlink(server->address.sun_path);
        uv_close((uv_handle_t *)&server->poll, NULL);
        host_close(&server->fd);
    }
}
