#include "host/control/board_client.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/control/address.h"
#include "host/control/board_protocol.h"
#include "host/control/client.h"

const char *host_board_name(void)
{
    const char *name = getenv(HOST_BOARD_VARIABLE);
    return name && *name ? name : NULL;
}

int host_board_connect(const char *name, char error[SIM_ERROR_BYTES])
{
    const int socket = host_client_connect(name, 0, error);
    if (socket < 0 && (errno == ENOENT || errno == ECONNREFUSED)) {
        host_address_sweep();
        sim_error(error,
                  "board %s is not running: start it with `epimesh daemon %s`, or "
                  "unset " HOST_BOARD_VARIABLE,
                  name, name);
    }
    return socket;
}

void host_draft_add_standard_descriptors(struct host_draft *draft)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        host_draft_add_fd(draft, fd);
}

void host_draft_add_directory(struct host_draft *draft)
{
    char *directory = getcwd(NULL, 0);
    host_draft_add(draft, directory ? directory : "/");
    free(directory);
}

void host_draft_add_words(struct host_draft *draft, char *const *words)
{
    for (; words && *words; words++)
        host_draft_add(draft, *words);
}

void host_draft_add_path(struct host_draft *draft, const char *path)
{
    char *absolute = realpath(path, NULL);
    host_draft_add(draft, absolute ? absolute : path);
    free(absolute);
}
