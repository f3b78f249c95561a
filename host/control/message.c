#include "host/control/message.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sim/util/size.h"

enum {
    VERSION_AT = 3,
    SIZE_AT = 4,
    RECEIVE_BYTES = 16384,
};

static const char empty_header[HOST_HEADER_BYTES] = {'E', 'P', 'M', SIM_VERSION};

union rights {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int[HOST_MESSAGE_FDS]))];
};

void host_draft_add(struct host_draft *draft, const char *word)
{
    if (draft->bytes.size == 0)
        host_bytes_append(&draft->bytes, empty_header, sizeof empty_header);
    host_bytes_append(&draft->bytes, word, strlen(word) + 1);
    const uint32_t size = (uint32_t)(draft->bytes.size - HOST_HEADER_BYTES);
    memcpy(draft->bytes.data + SIZE_AT, &size, sizeof size);
}

struct host_draft host_draft_new(const char *first_word)
{
    struct host_draft draft = {0};
    host_draft_add(&draft, first_word);
    return draft;
}

void host_draft_add_number(struct host_draft *draft, uint64_t number)
{
    char word[24];
    snprintf(word, sizeof word, "%" PRIu64, number);
    host_draft_add(draft, word);
}

void host_draft_add_fd(struct host_draft *draft, int fd)
{
    if (draft->fd_count == HOST_MESSAGE_FDS)
        abort();
    draft->fds[draft->fd_count++] = fd;
}

bool host_draft_send(struct host_draft *draft, int socket)
{
    union rights rights = {0};
    struct iovec rest = {draft->bytes.data, draft->bytes.size};
    struct msghdr packet = {.msg_iov = &rest, .msg_iovlen = 1};
    if (draft->fd_count) {
        const size_t size = draft->fd_count * sizeof *draft->fds;
        rights.header.cmsg_len = CMSG_LEN(size);
        rights.header.cmsg_level = SOL_SOCKET;
        rights.header.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&rights.header), draft->fds, size);
        packet.msg_control = &rights;
        packet.msg_controllen = CMSG_SPACE(size);
    }
    while (rest.iov_len > 0) {
        const ssize_t sent = sendmsg(socket, &packet, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent < 0)
            break;
        rest = (struct iovec){(char *)rest.iov_base + sent, rest.iov_len - (size_t)sent};
        packet.msg_controllen = 0;
    }
    host_bytes_free(&draft->bytes);
    draft->fd_count = 0;
    return rest.iov_len == 0;
}

void host_draft_match_version(struct host_draft *reply, const struct host_message *request)
{
    if (request->bytes.size > VERSION_AT &&
        memcmp(request->bytes.data, empty_header, VERSION_AT) == 0)
        reply->bytes.data[VERSION_AT] = request->bytes.data[VERSION_AT];
}

static void reject(struct host_message *message, const char *fault)
{
    message->state = HOST_MESSAGE_BAD;
    message->fault = fault;
}

static uint32_t body_size(const struct host_message *message)
{
    uint32_t size = 0;
    if (message->bytes.size >= HOST_HEADER_BYTES)
        memcpy(&size, message->bytes.data + SIZE_AT, sizeof size);
    return size;
}

static size_t bytes_wanted(const struct host_message *message)
{
    return HOST_HEADER_BYTES + (size_t)body_size(message) - message->bytes.size;
}

static void split_words(struct host_message *message)
{
    char *body = message->bytes.data + HOST_HEADER_BYTES;
    const char *end = body + body_size(message);
    for (const char *word = body; word < end; word += strlen(word) + 1)
        message->count++;
    message->words = host_allocate(message->count + 1, sizeof *message->words);
    for (size_t i = 0; i < message->count; i++, body += strlen(body) + 1)
        message->words[i] = body;
    message->state = HOST_MESSAGE_WHOLE;
}

static void judge(struct host_message *message)
{
    const char *bytes = message->bytes.data;
    const size_t size = message->bytes.size;
    if (memcmp(bytes, empty_header, size_min(size, VERSION_AT)) != 0)
        reject(message, "not an Epimesh message");
    else if (size > VERSION_AT && bytes[VERSION_AT] != empty_header[VERSION_AT])
        reject(message, "the message is from another version of Epimesh: rebuild the host program, "
                        "and use the commands of one release");
    else if (body_size(message) > HOST_MESSAGE_BYTES)
        reject(message, "the message is too long");
    else if (bytes_wanted(message) > 0)
        return;
    else if (body_size(message) == 0)
        reject(message, "the message is empty");
    else if (bytes[size - 1] != '\0')
        reject(message, "the message's last word has no end");
    else
        split_words(message);
}

size_t host_message_parse(struct host_message *message, const char *bytes, size_t size)
{
    size_t used = 0;
    while (used < size && message->state == HOST_MESSAGE_PARTIAL) {
        const size_t part = size_min(size - used, bytes_wanted(message));
        host_bytes_append(&message->bytes, bytes + used, part);
        used += part;
        judge(message);
    }
    return used;
}

static void take_descriptors(struct host_message *message, struct msghdr *packet)
{
    bool excess = packet->msg_flags & MSG_CTRUNC;
    for (struct cmsghdr *part = CMSG_FIRSTHDR(packet); part; part = CMSG_NXTHDR(packet, part)) {
        if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS)
            continue;
        for (size_t at = 0; at < part->cmsg_len - CMSG_LEN(0); at += sizeof(int)) {
            int fd = -1;
            memcpy(&fd, CMSG_DATA(part) + at, sizeof fd);
            if (message->fd_count < HOST_MESSAGE_FDS) {
                message->fds[message->fd_count++] = fd;
            } else {
                close(fd);
                excess = true;
            }
        }
    }
    if (excess)
        reject(message, "the message has too many descriptors");
}

void host_message_receive(struct host_message *message, int socket)
{
    while (message->state == HOST_MESSAGE_PARTIAL) {
        char bytes[RECEIVE_BYTES];
        union rights rights;
        struct iovec room = {bytes, size_min(sizeof bytes, bytes_wanted(message))};
        struct msghdr packet = {.msg_iov = &room,
                                .msg_iovlen = 1,
                                .msg_control = &rights,
                                .msg_controllen = sizeof rights};
        const ssize_t size = recvmsg(socket, &packet, MSG_CMSG_CLOEXEC);
        if (size > 0) {
            take_descriptors(message, &packet);
            host_message_parse(message, bytes, (size_t)size);
        } else if (size < 0 && errno == EAGAIN) {
            return;
        } else if (size < 0 && errno == EINTR) {
            continue;
        } else if (message->bytes.size > 0) {
            reject(message, "the message is cut short");
        } else {
            message->state = HOST_MESSAGE_ENDED;
        }
    }
}

void host_message_free(struct host_message *message)
{
    host_close_all(message->fds, message->fd_count);
    host_bytes_free(&message->bytes);
    free(message->words);
    *message = (struct host_message){0};
}
