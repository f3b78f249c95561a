/*
 * origin [WHAT]   Each PE says whether it was forked or executed, after checking that it is a
 * process of its own. With -DLIBRARY this is a library whose constructor prints, and with
 * -DTHREAD also starts a thread. With -DALLOCATOR the program has a malloc of its own.
 */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#ifdef LIBRARY
#ifdef THREAD
static void *rest(void *unused)
{
    pause();
    return unused;
}
#endif

__attribute__((constructor)) static void announce(void)
{
    fputs("constructed\n", stderr);
#ifdef THREAD
    pthread_t thread;
    pthread_create(&thread, NULL, rest, NULL);
#endif
}
#else

#include <errno.h>
#include <shmem.h>
#include <signal.h>
#include <sys/auxv.h>

#include "tests/expect.h"

#ifdef ALLOCATOR
static pid_t first_allocator;

void *malloc(size_t bytes)
{
    first_allocator = first_allocator ? first_allocator : getpid();
    return aligned_alloc(16, (bytes + 15) / 16 * 16);
}
#endif

static size_t read_own(const char *path, char *text, size_t room)
{
    FILE *const file = fopen(path, "r");
    const size_t size = file ? fread(text, 1, room - 1, file) : 0;
    text[size] = '\0';
    if (file)
        fclose(file);
    return size;
}

/* The kernel's PF_FORKNOEXEC, in the seventh field after the name. */
static bool was_forked(void)
{
    char text[1024];
    read_own("/proc/self/stat", text, sizeof text);
    const char *field = strrchr(text, ')');
    for (int i = 0; i < 7 && field; i++)
        field = strchr(field + 1, ' ');
    return field && (strtoul(field, NULL, 10) & 0x40);
}

static void check_environment(char **environment)
{
    static char text[1 << 18];
    char own[32];
    const size_t length = (size_t)snprintf(own, sizeof own, "EPIMESH_PE=%d", shmem_my_pe());
    while (*environment && strcmp(*environment, own) != 0)
        environment++;
    EXPECT(*environment && getenv("EPIMESH_PE") == strchr(*environment, '=') + 1);
    EXPECT(memmem(text, read_own("/proc/self/environ", text, sizeof text), own, length + 1));
    EXPECT(!getenv("EPIMESH_FORK") || !*getenv("EPIMESH_FORK"));
}

static volatile sig_atomic_t signalled;
static pthread_mutex_t robust;

static void on_signal(int number)
{
    signalled = number;
}

/* These use the id and the list that the C library keeps for the main thread. */
static void *outlive(void *main_thread)
{
    EXPECT(pthread_kill(*(pthread_t *)main_thread, SIGUSR1) == 0);
    EXPECT(pthread_mutex_lock(&robust) == EOWNERDEAD);
    EXPECT(pthread_join(*(pthread_t *)main_thread, NULL) == 0);
    shmem_finalize();
    exit(0);
}

static _Noreturn void end_main_thread(void)
{
    static pthread_t main_thread, other;
    pthread_mutexattr_t kind;
    pthread_mutexattr_init(&kind);
    pthread_mutexattr_setrobust(&kind, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&robust, &kind);
    pthread_mutex_lock(&robust);
    signal(SIGUSR1, on_signal);
    main_thread = pthread_self();
    pthread_create(&other, NULL, outlive, &main_thread);
    while (!signalled)
        usleep(1000);
    pthread_exit(NULL);
}

int main(int argc, char **argv, char **environment)
{
    static long parent, random_bytes;
    const char *const what = argc > 1 ? argv[1] : "";
    parent = getppid();
    memcpy(&random_bytes, (const void *)getauxval(AT_RANDOM), sizeof random_bytes);
    int provided;
    shmem_init_thread(SHMEM_THREAD_SERIALIZED, &provided);
    const int me = shmem_my_pe();
    EXPECT(getpgrp() == getpid() && shmem_long_g(&parent, 0) == parent);
    for (int pe = 0; pe < me && pe < 4; pe++)
        EXPECT(shmem_long_g(&random_bytes, pe) != random_bytes);
    check_environment(environment);
#ifdef ALLOCATOR
    EXPECT(first_allocator == getpid());
#endif
    char input[16] = "";
    if (strcmp(what, "input") == 0 && !fgets(input, sizeof input, stdin))
        strcpy(input, "nothing");
    printf("%d %s %.*s\n", me, was_forked() ? "forked" : "executed", (int)strcspn(input, "\n"),
           input);
    if (strcmp(what, "threads") == 0)
        end_main_thread();
    shmem_finalize();
    return 0;
}
#endif
