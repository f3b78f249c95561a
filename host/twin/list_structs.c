/* Usage: list-structs PROGRAM. The twin build runs it on the chip's image. */
#include "host/twin/structs.h"

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    host_structs_list(argv[1], stdout);
    return fflush(stdout) != 0;
}
