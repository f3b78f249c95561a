/* Each PE puts to the next, one after another. An argument chooses another ending. */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

long inbox = -1;
long *block;
long hits, share = 7;
int me;
double ratio = 2.5;
char label[20] = "a ring of PEs";
volatile int released;

static __attribute__((noinline)) void take_turn(int turn)
{
    if (turn == me) {
        shmem_long_p(&inbox, 100 + me, (me + 1) % shmem_n_pes()); /* line: put */
        shmem_long_p(block, 200 + me, (me + 1) % shmem_n_pes());  /* line: heap */
    }
    shmem_barrier_all();
}

static __attribute__((noinline)) void dawdle(void)
{
    puts("ready");
    while (!released)
        usleep(1000); /* line: dawdle */
}

static void doze(void)
{
    printf("ready %d\n", (int)getpid());
    while (!released)
        usleep(900 * 1000);
}

static void count(void)
{
    if (me == 1)
        shmem_long_atomic_inc(&hits, 0);
    shmem_barrier_all();
    if (me == 2) {
        volatile long *remote = shmem_ptr(&hits, 0);
        *remote = 0;
        *remote = share;
    }
    shmem_barrier_all();
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &hits, &share, 1);
}

int main(int argc, char **argv)
{
    const char *ending = argc > 1 ? argv[1] : ""; /* line: main */
    shmem_init();
    me = shmem_my_pe();
    block = shmem_calloc(1, sizeof *block);
    for (int turn = 0; turn < shmem_n_pes(); turn++)
        take_turn(turn);

    if (strcmp(ending, "count") == 0)
        count();
    if (strcmp(ending, "leave") == 0 && me == 0)
        _exit(0);
    if ((strcmp(ending, "dawdle") == 0 || strcmp(ending, "leave") == 0) && me == 1)
        dawdle();
    if (strcmp(ending, "doze") == 0 && me == 1)
        doze();
    if (strcmp(ending, "misuse") == 0 && me == 1)
        shmem_long_p(&inbox, 0, shmem_n_pes()); /* line: misuse */
    if (strcmp(ending, "crash") == 0 && me == 1)
        abort(); /* line: crash */
    if (strcmp(ending, "exit") == 0 && me == 1)
        shmem_global_exit(7);
    shmem_barrier_all(); /* line: last */
    printf("PE %d got %ld\n", me, inbox);
    shmem_finalize();
    return 0;
}
