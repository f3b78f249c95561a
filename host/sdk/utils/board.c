/* Finding the standing board, or starting it. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/control/board_client.h"
#include "host/control/client.h"
#include "host/sdk/utils/utils.h"

#define DEFAULT_BOARD "default"

enum {
    START_POLL_US = 2000
};

/* If a board that was named is not running, e_init says so. */
bool utils_has_board(void)
{
    if (host_board_name())
        return true;
    char error[SIM_ERROR_BYTES];
    const int socket = host_client_connect(DEFAULT_BOARD, 0, error);
    if (socket < 0 && errno != ENOENT && errno != ECONNREFUSED)
        errx(EXIT_FAILURE, "%s", error);
    return socket >= 0 && close(socket) == 0;
}

/* It keeps no descriptor of ours, or a pipe from this command would never end. */
static _Noreturn void become_daemon(enum sim_chip chip)
{
    setsid();
    closefrom(0);
    host_fill_standard_descriptors();
    execlp(hal_daemon_path, hal_daemon_path, "daemon",
           host_format("--chip=%s", sim_chip_name(chip)), DEFAULT_BOARD, (char *)NULL);
    _exit(EXIT_FAILURE);
}

void utils_start_board(void)
{
    const char *hdf = getenv("EPIPHANY_HDF");
    struct hal_description description;
    char error[SIM_ERROR_BYTES];
    if (!hal_describe(hdf && *hdf ? hdf : NULL, &description, error))
        errx(EXIT_FAILURE, "%s", error);
    const pid_t pid = fork();
    if (pid == 0)
        become_daemon(description.chip);
    while (pid > 0 && !utils_has_board() && waitpid(pid, NULL, WNOHANG) == 0)
        usleep(START_POLL_US);
    if (!utils_has_board())
        errx(EXIT_FAILURE, "cannot start a board: run `epimesh daemon` to see why");
    fprintf(stderr,
            "%s: started a standing board. Hosts join it with " HOST_BOARD_VARIABLE
            "=" DEFAULT_BOARD "; `kill %d` ends it.\n",
            program_invocation_short_name, (int)pid);
}

void utils_join_board(void)
{
    if (!host_board_name())
        setenv(HOST_BOARD_VARIABLE, DEFAULT_BOARD, true);
    if (e_init(NULL) != E_OK)
        exit(EXIT_FAILURE);
}
