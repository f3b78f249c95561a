/* Usage: limits SCENARIO [COUNT]. Programs that come near a limit of the simulator, or pass it. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/api/job.h"

enum {
    MOST_TEAMS = 32,
    THREAD_STACK_BYTES = 256 << 10
};

static long flag;
static shmem_team_t teams[MOST_TEAMS];

static void start_thread(void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    EXPECT_EQ(pthread_create(&thread, &attributes, run, argument), 0);
    pthread_attr_destroy(&attributes);
}

static void *await_flag(void *unused)
{
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
    return unused;
}

static void deadlock(int threads)
{
    for (int i = 1; i < threads; i++)
        start_thread(await_flag, NULL);
    await_flag(NULL);
}

static void *sync_team(void *team)
{
    shmem_team_sync(*(shmem_team_t *)team);
    return NULL;
}

static void *sync_active_set(void *psync)
{
    shmem_sync(0, 0, 2, psync);
    return NULL;
}

/* PE 1 joins none of them. */
static void crowd_of_collectives(int threads)
{
    long(*const psyncs)[SHMEM_SYNC_SIZE] = shmem_calloc((size_t)threads, sizeof *psyncs);
    for (int i = 0; i < threads && me == 0; i++)
        start_thread(sync_active_set, psyncs[i]);
    pause();
}

/* While `others` threads of PE 0 are in collectives, a collect overruns its dest, or just fits. */
static void collect_in_crowd(int others, bool overruns)
{
    for (int i = 0; i < others; i++)
        EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 2, NULL, 0, &teams[i]), 0);
    long *const source = shmem_calloc(4, sizeof *source);
    long *const dest = shmem_calloc(overruns ? 6 : 8, sizeof *dest);
    for (int i = 0; i < others && me == 0; i++)
        start_thread(sync_team, &teams[i]);
    usleep(200000);
    shmem_long_collect(SHMEM_TEAM_WORLD, dest, source, 4);
    shmem_global_exit(0);
}

/* Runs before the library does, and takes the heap's usual place in the PEs that TAKEN names. */
static void take_heaps_place(int argc, char **argv, char **environment)
{
    (void)argc, (void)argv;
    for (; *environment; environment++)
        if (strcmp(*environment, "TAKEN=1") == 0)
            (void)mmap((void *)0x1c0000000000, 4096, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}
__attribute__((section(".preinit_array"),
               used)) static void (*const early)(int, char **, char **) = take_heaps_place;

static void print_heap(void)
{
    printf("%p\n", shmem_malloc(1));
}

/* A block from malloc, and the heap's own end, have guard pages between them and the mesh's words.
 */
static void overrun(bool of_heap)
{
    static volatile char *at;
    at = of_heap ? shmem_malloc(1) : malloc(1 << 20);
    if (me == 0)
        for (;; at += of_heap ? -1 : 1)
            *at = 0;
}

int main(int argc, char **argv)
{
    const char *const scenario = argv[1];
    const int count = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    start_threaded_job();
    if (strcmp(scenario, "deadlock") == 0)
        deadlock(count);
    else if (strcmp(scenario, "crowd") == 0)
        crowd_of_collectives(count);
    else if (strstr(scenario, "collect"))
        collect_in_crowd(count, strcmp(scenario, "long-collect") == 0);
    else if (strcmp(scenario, "heap") == 0)
        print_heap();
    else
        overrun(strcmp(scenario, "underrun") == 0);
    return finish_job();
}
