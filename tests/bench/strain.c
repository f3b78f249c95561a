/* strain blocks COUNT | idle KIND | output MEGABYTES | memory   Loads that only Epimesh is put to.
 */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "timing.h"

enum {
    ROUNDS = 20000,
    IDLE_SECONDS = 5
};

/* With so many live blocks: a malloc and a free, and a put to a block picked at random. */
static void blocks(size_t count)
{
    long **const live = malloc(count * sizeof *live);
    for (size_t i = 0; i < count; i++)
        live[i] = shmem_malloc(sizeof(long));
    const double start = seconds_now();
    for (int round = 0; round < ROUNDS; round++)
        shmem_free(shmem_malloc(100));
    const double middle = seconds_now();
    for (size_t round = 0; count > 0 && round < ROUNDS; round++)
        shmem_long_p(live[round * 7919 % count], 1, 0);
    printf("malloc %g\nput %g\n", (middle - start) / ROUNDS, (seconds_now() - middle) / ROUNDS);
    free(live);
}

static double total_on_all(double own)
{
    static double part, total;
    part = own;
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, &total, &part, 1);
    return total;
}

/* The share of a CPU that the job uses while all PEs wait for one that sleeps. */
static void idle(const char *kind)
{
    static long flag;
    const int me = shmem_my_pe();
    const clock_t start = clock();
    if (me == 0)
        sleep(IDLE_SECONDS);
    for (int pe = 0; me == 0 && pe < shmem_n_pes(); pe++)
        shmem_long_p(&flag, 1, pe);
    if (strcmp(kind, "wait_until") == 0)
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
    else
        shmem_barrier_all();
    const double used = total_on_all((double)(clock() - start) / CLOCKS_PER_SEC);
    if (me == 0)
        printf("share %g\n", used / IDLE_SECONDS);
}

/* The sum of the lines of a file in /proc that start with `field`, which are in kB. */
static double bytes_in(pid_t pid, const char *name, const char *field)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/%s", (int)pid, name);
    FILE *const file = fopen(line, "r");
    double bytes = 0;
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, field, strlen(field)) == 0)
            bytes += 1024 * strtod(line + strlen(field), NULL);
    if (file)
        fclose(file);
    return bytes;
}

static void output(size_t megabytes)
{
    char line[1024];
    memset(line, 'x', sizeof line - 1);
    line[sizeof line - 1] = '\n';
    for (size_t i = 0; i < megabytes * 1024 / (size_t)shmem_n_pes(); i++)
        fwrite(line, 1, sizeof line, stdout);
    shmem_barrier_all();
    if (shmem_my_pe() == 0)
        fprintf(stderr, "daemon_peak %g\n", bytes_in(getppid(), "status", "VmHWM:"));
}

static double memory_of(pid_t pid)
{
    return bytes_in(pid, "smaps_rollup", "Pss:") + bytes_in(pid, "status", "VmPTE:");
}

static void report_memory(const char *when)
{
    const int me = shmem_my_pe();
    shmem_barrier_all();
    const double bytes = total_on_all(memory_of(getpid()) + (me == 0 ? memory_of(getppid()) : 0));
    if (me == 0)
        printf("%s %g\n", when, bytes);
}

/* Pages and page tables of all processes, the daemon too. */
static void memory(void)
{
    const int pes = shmem_n_pes();
    long *const source = shmem_calloc((size_t)pes + VECTOR_LENGTH, sizeof(long));
    long *const dest = shmem_calloc((size_t)pes + VECTOR_LENGTH, sizeof(long));
    shmem_long_broadcast(SHMEM_TEAM_WORLD, dest, source, VECTOR_LENGTH, 0);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest, source, VECTOR_LENGTH);
    shmem_long_alltoall(SHMEM_TEAM_WORLD, dest, source, 1);
    report_memory("collectives");
    for (int pe = 0; pe < pes; pe++)
        shmem_long_p(&dest[shmem_my_pe()], 1, pe);
    report_memory("put_to_all");
}

int main(int argc, char **argv)
{
    const char *const load = argc > 1 ? argv[1] : "", *const amount = argc > 2 ? argv[2] : "0";
    shmem_init();
    if (strcmp(load, "blocks") == 0)
        blocks(strtoul(amount, NULL, 10));
    else if (strcmp(load, "idle") == 0)
        idle(amount);
    else if (strcmp(load, "output") == 0)
        output(strtoul(amount, NULL, 10));
    else if (strcmp(load, "memory") == 0)
        memory();
    else
        shmem_global_exit(2);
    shmem_finalize();
    return 0;
}
