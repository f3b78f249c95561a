/*
 * Where daemons listen: a socket each, in a folder that only its owner can enter. oshrun's is named
 * by its pid. The folder is /tmp/epimesh-UID, which unlike $TMPDIR is the same in every terminal.
 */
#ifndef HOST_ADDRESS_H
#define HOST_ADDRESS_H

#include <sys/un.h>

#include "sim/segment/segment.h"

#define HOST_SOCKETS_VARIABLE "EPIMESH_SOCKETS"

/* Makes the folder if need be, and fails unless it is private. */
bool host_address_of(const char *name, struct sockaddr_un *address, char error[SIM_ERROR_BYTES]);

/* Calls `visit` for every socket, in order. */
bool host_address_list(void (*visit)(const char *name, void *context), void *context,
                       char error[SIM_ERROR_BYTES]);

/* Removes the socket if its daemon was killed. Returns whether the address is free. */
bool host_address_reclaim(const struct sockaddr_un *address);

/* Does that for every oshrun and board that is gone. */
void host_address_sweep(void);

/* Whether the other end of a connection is a process of this user. */
bool host_peer_is_owner(int socket);

#endif
