/* A job for a standing board. It says where it is; with an argument, PE 0 then waits for input. */
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static int one = 1, count;

static void leave(int number)
{
    _Exit(number);
}

int main(int argc, char **argv)
{
    signal(SIGUSR1, leave);
    shmem_init();
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &count, &one, 1);
    const int last = shmem_n_pes() - 1;
    int status = 0;
    if (shmem_my_pe() == 0) {
        const char *greeting = getenv("GREETING");
        printf("%d PEs, 0x%zx to 0x%zx%s\n", count, (size_t)shmem_ptr(&one, 0) >> 20,
               (size_t)shmem_ptr(&one, last) >> 20, greeting ? greeting : "");
        FILE *input = argc < 2 ? NULL : *argv[1] == '-' ? stdin : fopen(argv[1], "r");
        status = input ? getc(input) - '0' : 0;
    }
    shmem_finalize();
    return status;
}
