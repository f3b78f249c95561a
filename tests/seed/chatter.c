/* Prints in an order that the schedule alone decides. `fail` makes one PE stop the job midway. */
#include "tests/api/job.h"

static long tickets, inbox;

int main(int argc, char **argv)
{
    int on_stack = 0;
    start_job();
    for (int round = 0; round < 12; round++) {
        const long ticket = shmem_long_atomic_fetch_inc(&tickets, 0);
        shmem_long_atomic_set(&inbox, ticket, right);
        fprintf(round % 3 ? stdout : stderr, "PE %d has ticket %ld, inbox %ld, stack %p\n", me,
                ticket, shmem_long_atomic_fetch(&inbox, me), (void *)&on_stack);
        if (round == 5) {
            printf("PE %d leaves a line open... ", me);
            fflush(stdout);
            shmem_barrier_all();
        }
        if (argc > 1 && strcmp(argv[1], "fail") == 0 && ticket == 6L * pes)
            return 9;
    }
    shmem_finalize();
    printf("PE %d has no last newline", me);
    return 0;
}
