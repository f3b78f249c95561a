#include "sim/segment/fork_request.h"

#include <errno.h>
#include <stddef.h>
#include <string.h>
#include <sys/socket.h>

#define NUMBERS_BYTES offsetof(struct sim_fork_request, descriptors)
#define DESCRIPTORS_BYTES (sizeof(struct sim_fork_request) - NUMBERS_BYTES)

union rights {
    struct cmsghdr header;
    char room[CMSG_SPACE(DESCRIPTORS_BYTES)];
};

static struct msghdr packet_of(struct iovec *numbers, union rights *rights)
{
    return (struct msghdr){.msg_iov = numbers,
                           .msg_iovlen = 1,
                           .msg_control = rights,
                           .msg_controllen = sizeof *rights};
}

bool sim_fork_request_send(int socket, const struct sim_fork_request *request)
{
    union rights rights = {.header = {.cmsg_len = CMSG_LEN(DESCRIPTORS_BYTES),
                                      .cmsg_level = SOL_SOCKET,
                                      .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&rights.header), &request->descriptors, DESCRIPTORS_BYTES);
    struct iovec numbers = {(void *)request, NUMBERS_BYTES};
    const struct msghdr packet = packet_of(&numbers, &rights);
    return sendmsg(socket, &packet, MSG_NOSIGNAL | MSG_DONTWAIT) == NUMBERS_BYTES;
}

bool sim_fork_request_receive(int socket, struct sim_fork_request *request)
{
    union rights rights = {0};
    struct iovec numbers = {request, NUMBERS_BYTES};
    struct msghdr packet = packet_of(&numbers, &rights);
    ssize_t size;
    while ((size = recvmsg(socket, &packet, 0)) < 0 && errno == EINTR)
        continue;
    memcpy(&request->descriptors, CMSG_DATA(&rights.header), DESCRIPTORS_BYTES);
    return size == NUMBERS_BYTES && rights.header.cmsg_len == CMSG_LEN(DESCRIPTORS_BYTES);
}

bool sim_library_can_be_forked(const char *path)
{
    static const char *const prefixes[] = {
        "libshmem.so",    "libc.so",        "libm.so",     "libmvec.so",    "libdl.so",
        "librt.so",       "libpthread.so",  "libgcc_s.so", "libatomic.so",  "libstdc++.so",
        "libgfortran.so", "libquadmath.so", "ld-linux",    "linux-vdso.so", "linux-gate.so"};
    const char *const slash = strrchr(path, '/'), *const name = slash ? slash + 1 : path;
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}
