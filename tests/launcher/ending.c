/* Every PE prints its pid and half a line; then the last one ends in the way that is named. */
#include <signal.h>
#include <unistd.h>

#include "tests/api/job.h"

static volatile sig_atomic_t caught;

static void note(int number)
{
    caught = number;
}

static void say_goodbye(void)
{
    usleep(100000);
    puts("\nexit handler");
}

int main(int argc, char **argv)
{
    const char *ending = argv[1];
    const int number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    start_job();
    if (strcmp(ending, "catch") == 0)
        signal(number, note);
    if (strcmp(ending, "deaf") == 0) {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
    }
    shmem_barrier_all();
    printf("ready %d\nhalf of %d", (int)getpid(), me);
    shmem_barrier_all();

    if (me == pes - 1) {
        if (strcmp(ending, "exit") == 0 || (strcmp(ending, "deaf") == 0 && number))
            exit(number);
        if (strcmp(ending, "raise") == 0)
            raise(number);
        if (strcmp(ending, "global") == 0) {
            atexit(say_goodbye);
            shmem_global_exit(number);
        }
    }
    while (strcmp(ending, "finish") != 0 && !caught)
        usleep(10000);
    if (caught)
        printf(" caught %d", (int)caught);
    return finish_job();
}
