/*
 * Usage: describe-types NATIVE [TWIN] <MENTIONS
 * Writes the lines of sim/segment/sram_map.h that come from debug information.
 */
#include "host/twin/structs.h"

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3)
        return 2;
    struct host_program native = host_program_open(argv[1]), twin = host_program_open(argv[2]);
    host_structs_list(&twin, stdout);
    host_structs_find_shared(&native, &twin, stdin, stdout);
    host_objects_list(&native, &twin, stdout);
    host_program_close(&native);
    host_program_close(&twin);
    return fflush(stdout) != 0;
}
