/*
 * floor PROCESSES [WORK]...   The benchmark's hand-offs between bare processes, pinned in blocks,
 * that yield and then sleep on a futex. With no work it only forks that many, and reaps them.
 */
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "timing.h"

struct counter {
    _Alignas(64) atomic_uint value;
    atomic_uint sleepers;
};

static struct {
    struct counter arrived, generation;
    _Alignas(64) atomic_long word;
    long rounds, total[VECTOR_LENGTH];
    struct {
        struct counter token;
        long source[VECTOR_LENGTH], dest[VECTOR_LENGTH];
    } of[];
} * shared;
static int me, processes;

static void await(struct counter *counter, unsigned value, int yields)
{
    for (unsigned seen; (seen = counter->value) != value;) {
        if (yields-- > 0) {
            sched_yield();
            continue;
        }
        counter->sleepers++;
        syscall(SYS_futex, &counter->value, FUTEX_WAIT, seen, NULL, NULL, 0);
        counter->sleepers--;
    }
}

static void advance(struct counter *counter)
{
    counter->value++;
    if (counter->sleepers)
        syscall(SYS_futex, &counter->value, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

/* The last to come does the group's work, if there is any. */
static void meet(void (*work)(void))
{
    const unsigned next = shared->generation.value + 1;
    if (++shared->arrived.value < (unsigned)processes) {
        await(&shared->generation, next, 16);
        return;
    }
    if (work)
        work();
    shared->arrived.value = 0;
    advance(&shared->generation);
}

static void spread_total(void)
{
    for (int i = 0; i < processes; i++)
        memcpy(shared->of[i].dest, shared->total, sizeof shared->total);
}

static void add_up(void)
{
    long total[VECTOR_LENGTH] = {0};
    for (int i = 0; i < processes; i++)
        for (size_t k = 0; k < VECTOR_LENGTH; k++)
            total[k] += shared->of[i].source[k];
    memcpy(shared->total, total, sizeof total);
    spread_total();
}

static void fetch_add(long rounds)
{
    for (long round = 0; me == 0 && round < rounds; round++)
        shared->word++;
}

static void put_large(long rounds)
{
    static _Alignas(4096) char source[LARGE_BYTES], dest[LARGE_BYTES];
    if (me == 0)
        memset(source, 1, sizeof source);
    for (long round = 0; me == 0 && round < rounds; round++) {
        memcpy(dest, source, sizeof dest);
        __asm__ volatile("" : : "r"(dest), "r"(source) : "memory");
    }
}

static void barrier(long rounds)
{
    while (rounds-- > 0)
        meet(NULL);
}

static void sum(long rounds)
{
    while (rounds-- > 0)
        meet(add_up);
}

static void broadcast(long rounds)
{
    while (rounds-- > 0) {
        meet(spread_total);
        meet(NULL);
    }
}

static void ring(long rounds)
{
    static unsigned laps;
    struct counter *const next = &shared->of[(me + 1) % processes].token;
    while (rounds-- > 0) {
        if (me == 0)
            advance(next);
        await(&shared->of[me].token, ++laps, 0);
        if (me != 0)
            advance(next);
    }
}

static const struct work {
    const char *name;
    void (*run)(long rounds);
} works[] = {{"fetch_add", fetch_add}, {"put_large", put_large},
             {"barrier", barrier},     {"sum", sum},
             {"broadcast", broadcast}, {"ring", ring}};

static void measure(const struct work *work)
{
    for (long rounds = 1; rounds > 0; rounds = shared->rounds) {
        meet(NULL);
        const double start = seconds_now();
        work->run(rounds);
        const double seconds = seconds_now() - start;
        if (me == 0 && (shared->rounds = next_rounds(rounds, seconds)) == 0)
            printf("%s %g\n", work->name, seconds / (double)rounds);
        meet(NULL);
    }
}

static void pin(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    int cpu = 0;
    for (int skipped = me * CPU_COUNT(&allowed) / processes;; cpu++)
        if (CPU_ISSET(cpu, &allowed) && skipped-- == 0)
            break;
    CPU_ZERO(&allowed);
    CPU_SET(cpu, &allowed);
    sched_setaffinity(0, sizeof allowed, &allowed);
}

/* Works that have no floor are passed over. */
static _Noreturn void run(char **names)
{
    pin();
    for (; *names; names++)
        for (size_t i = 0; i < sizeof works / sizeof *works; i++)
            if (strcmp(works[i].name, *names) == 0)
                measure(&works[i]);
    exit(0);
}

int main(int argc, char **argv)
{
    if (argc == 1)
        return 2;
    processes = (int)strtol(argv[1], NULL, 10);
    shared = mmap(NULL, sizeof *shared + (size_t)processes * sizeof *shared->of,
                  PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (me = 0; me < processes; me++) {
        const pid_t pid = shared != MAP_FAILED ? fork() : -1;
        if (pid == 0 && argc == 2)
            _exit(0);
        if (pid == 0)
            run(argv + 2);
        if (pid < 0) {
            fputs("floor: cannot start so many processes\n", stderr);
            return 1;
        }
    }
    int status, failed = 0;
    while (wait(&status) > 0)
        failed |= status != 0;
    return failed;
}
