#include "host/control/client.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "host/control/address.h"

int host_client_connect(const char *name, unsigned timeout_ms, char error[SIM_ERROR_BYTES])
{
    struct sockaddr_un address;
    if (!host_address_of(name, &address, error)) {
        errno = EINVAL;
        return -1;
    }
    const struct timeval patience = {(time_t)(timeout_ms / 1000),
                                     (suseconds_t)(timeout_ms % 1000) * 1000};
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int cause = EPERM;
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) < 0 ||
        setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) < 0 ||
        connect(fd, (const struct sockaddr *)&address, sizeof address) < 0)
        cause = errno;
    else if (host_peer_is_owner(fd))
        return fd;
    host_close(&fd);
    if (cause == ENOENT || cause == ECONNREFUSED)
        sim_error(error, "%s is not running", name);
    else
        sim_error(error, "cannot reach %s: %s", name, strerror(cause));
    errno = cause;
    return -1;
}

bool host_client_receive(int socket, struct host_message *reply, char error[SIM_ERROR_BYTES])
{
    struct host_message message = {0};
    host_message_receive(&message, socket);
    bool is_ok = false;
    switch (message.state) {
    case HOST_MESSAGE_WHOLE:
        if (strcmp(message.words[0], HOST_REPLY_OK) == 0)
            is_ok = true;
        /* An old daemon says no more than this. */
        else if (strcmp(message.words[message.count - 1], "unknown command") == 0)
            sim_error(error, HOST_UNKNOWN_COMMAND);
        else
            sim_error(error, "%s", message.words[message.count - 1]);
        break;
    case HOST_MESSAGE_PARTIAL:
        sim_error(error, HOST_NO_ANSWER);
        break;
    case HOST_MESSAGE_BAD:
        sim_error(error, "the daemon's reply makes no sense: %s", message.fault);
        break;
    case HOST_MESSAGE_ENDED:
        sim_error(error, "the daemon has ended");
        break;
    }
    if (!is_ok || !reply)
        host_message_free(&message);
    if (reply)
        *reply = message;
    return is_ok;
}

bool host_client_call(int socket, struct host_draft *request, struct host_message *reply,
                      char error[SIM_ERROR_BYTES])
{
    /* If it cannot be sent, what comes back says why. */
    if (!host_draft_send(request, socket))
        shutdown(socket, SHUT_WR);
    return host_client_receive(socket, reply, error);
}
