/* The calling side of a control socket. It blocks, and needs no libuv. */
#ifndef HOST_CLIENT_H
#define HOST_CLIENT_H

#include "host/control/message.h"

/*
 * Returns a socket, or -1 and errno: ENOENT or ECONNREFUSED if no such daemon runs. A reply is
 * waited for `timeout_ms`; 0 is for ever.
 */
int host_client_connect(const char *name, unsigned timeout_ms, char error[SIM_ERROR_BYTES]);

#define HOST_NO_ANSWER "the daemon does not answer; it may be suspended"

/*
 * Waits for a reply that is "ok". The caller frees it, or passes null if it wants no more than
 * that. A refusal's reason goes to `error`.
 */
bool host_client_receive(int socket, struct host_message *reply, char error[SIM_ERROR_BYTES]);

/* Sends and frees the request, then does the same. */
bool host_client_call(int socket, struct host_draft *request, struct host_message *reply,
                      char error[SIM_ERROR_BYTES]);

#endif
