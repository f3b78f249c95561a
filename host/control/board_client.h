/* What both kinds of client, a host program and oshrun, tell a board about themselves. */
#ifndef HOST_CONTROL_BOARD_CLIENT_H
#define HOST_CONTROL_BOARD_CLIENT_H

#include "host/control/message.h"

/* The board that the environment names, or null. */
const char *host_board_name(void);

/* Returns a socket, or -1. */
int host_board_connect(const char *name, char error[SIM_ERROR_BYTES]);

void host_draft_add_standard_descriptors(struct host_draft *draft);
void host_draft_add_directory(struct host_draft *draft);
void host_draft_add_words(struct host_draft *draft, char *const *words);

/* As an absolute path, because the daemon's directory is another. */
void host_draft_add_path(struct host_draft *draft, const char *path);

#endif
