/* Usage: smoke SCENARIO. Each takes a path through code that differs from system to system. */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int flag;
static volatile int seen;
static int *volatile no_data;
static void (*volatile no_function)(void);

static void crash(void)
{
    *no_data = 1; /* crash */
}

static void jump(void)
{
    no_function();
}

static void say_handled(void)
{
    puts("handled");
}

/* PE 0 ends the job while PE 1 waits with a line in its buffer, and PE 2 writes. */
static void global_exit(int me)
{
    if (me == 0) {
        atexit(say_handled);
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 2);
        shmem_global_exit(7);
    }
    FILE *const file = fopen(me == 1 ? "waited" : "written", "w");
    for (int line = 1; line <= 1000000 && (me == 2 || line == 1); line++) {
        fprintf(file, "%d\n", line);
        if (me == 1 || line == 1000)
            shmem_int_atomic_inc(&flag, 0);
    }
    shmem_barrier_all();
}

static void put_and_load(int me, int ordered)
{
    if (me == 0)
        shmem_int_p(&flag, 1, 1); /* racing put */
    if (ordered)
        shmem_barrier_all();
    if (me == 1)
        seen = flag; /* racing load */
}

int main(int argc, char **argv)
{
    const char *const scenario = argc > 1 ? argv[1] : "";
    shmem_init();
    const int me = shmem_my_pe();
    if (me == 1 && !strcmp(scenario, "misuse"))
        shmem_int_p(&flag, 1, 99); /* misuse */
    if (me == 1 && !strcmp(scenario, "deadlock"))
        shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1); /* deadlock */
    if (me == 1 && !strcmp(scenario, "crash"))
        crash(); /* call crash */
    if (me == 1 && !strcmp(scenario, "jump"))
        jump(); /* call jump */
    if (!strcmp(scenario, "global_exit"))
        global_exit(me);
    if (!strcmp(scenario, "race") || !strcmp(scenario, "ordered"))
        put_and_load(me, !strcmp(scenario, "ordered"));
    shmem_finalize();
    return 0;
}
