/* oshrun: reads the command line, and runs the job here or on a standing board. */
#include "host/cmd/oshrun/oshrun.h"
#include "host/control/board_client.h"
#include "host/daemon/inheritance.h"
#include "host/daemon/options.h"
#include "host/daemon/run.h"

int main(int argc, char **argv)
{
    (void)argc;
    host_fill_standard_descriptors();
    struct host_request request = {.command = argv, .options = SIM_OPTION_CHECKS, .run = host_run};
    char error[SIM_ERROR_BYTES];
    int status = host_command_line_read(&request, error);
    const char *board = host_board_name();
    if (status == 0) {
        host_options_export(&request);
        host_apps_inherit(&request);
        status = board ? host_run_on_board(&request, board) : request.run(&request);
    } else {
        host_complain("%s", error);
    }
    host_options_free(&request);
    host_apps_free(&request);
    return status;
}
