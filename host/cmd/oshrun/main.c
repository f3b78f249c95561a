#include <stdlib.h>

#include "host/board/context.h"
#include "host/board/guest.h"
#include "host/cmd/oshrun/options.h"
#include "host/cmd/oshrun/run.h"
#include "host/daemon/spawn.h"
#include "host/util/util.h"

int main(int argc, char **argv)
{
    (void)argc;
    host_fill_standard_descriptors();
    struct host_request request = {.options = SIM_OPTION_CHECKS, .run = host_run};
    char error[SIM_ERROR_BYTES];
    int status = host_options_parse(&request, argv, error)
                     ? host_find_program(request.argv[0], &request.path, error)
                     : SIM_EXIT_FAILURE;
    const char *board = host_board_name();
    if (status == 0)
        status = board ? host_run_on_board(&request, board) : request.run(&request);
    else
        host_complain("%s", error);
    free(request.path);
    return status;
}
