/* Preloaded into oshrun, holds up each file of a profile for as long as the file "busy" exists. */
#include <stdio.h>
#include <unistd.h>

int renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    while (access("busy", F_OK) == 0)
        usleep(10000);
    return renameat2(from_folder, from, to_folder, to, 0);
}
