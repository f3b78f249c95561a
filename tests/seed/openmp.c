/* OpenMP at the thread level that the argument names. What it prints depends on the threads' order.
 */
#include <omp.h>
#include <shmem.h>

#include "tests/expect.h"

enum {
    ITEMS = 8
};

static long tickets;

static void take_ticket(const char *place, int item)
{
    const long ticket = shmem_long_atomic_fetch_inc(&tickets, 0);
    printf("PE %d, thread %d, %s %d: ticket %ld\n", shmem_my_pe(), omp_get_thread_num(), place,
           item, ticket);
}

int main(int argc, char **argv)
{
    int level, sum = 0;
    EXPECT_EQ(argc, 2);
    const int wanted = strcmp(argv[1], "multiple") == 0     ? SHMEM_THREAD_MULTIPLE
                       : strcmp(argv[1], "serialized") == 0 ? SHMEM_THREAD_SERIALIZED
                                                            : SHMEM_THREAD_FUNNELED;
    shmem_init_thread(wanted, &level);
    for (int round = 0; round < 2; round++) {
#pragma omp parallel num_threads(3)
        {
#pragma omp for schedule(dynamic) reduction(+ : sum)
            for (int item = 0; item < ITEMS; item++) {
                sum += item;
                /* NOLINTNEXTLINE(bugprone-branch-clone): the branches differ by a pragma */
                if (wanted == SHMEM_THREAD_MULTIPLE) {
                    take_ticket("item", item);
                } else if (wanted == SHMEM_THREAD_SERIALIZED) {
#pragma omp critical
                    take_ticket("item", item);
                } else {
                    printf("thread %d has item %d\n", omp_get_thread_num(), item);
                }
            }
#pragma omp master
            take_ticket("round", round);
#pragma omp barrier
#pragma omp single
            for (int item = 0; wanted == SHMEM_THREAD_MULTIPLE && item < ITEMS; item++) {
#pragma omp task
                take_ticket("task", item);
            }
        }
        shmem_barrier_all();
    }
    EXPECT_EQ(sum, ITEMS * (ITEMS - 1));
    shmem_finalize();
    return 0;
}
