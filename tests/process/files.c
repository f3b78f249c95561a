/*
 * PE 0 ends the job while each other PE does one thing, with numbered lines in its file's buffer.
 * Arguments: how the job ends, then what each PE does. PE 0 only starts its thread, if it has one.
 */
#include <sched.h>
#include <signal.h>
#include <sys/time.h>

#include "tests/api/job.h"
#include "tests/threads.h"

enum {
    FIRST_LINES = 1000,
    LINE_BYTES = 16,
    BLOCK_LINES = 1024,
};

static int never;
static long lines;
static FILE *file;

static void write_line(void)
{
    fprintf(file, "%015ld\n", lines++);
}

static void *keep_printing(void *unused)
{
    for (;;)
        write_line();
    return unused;
}

static void keep_writing_blocks(void)
{
    static char block[BLOCK_LINES * LINE_BYTES + 1];
    for (;;) {
        for (size_t i = 0; i < BLOCK_LINES; i++)
            sprintf(block + i * LINE_BYTES, "%015ld\n", lines++);
        fwrite(block, LINE_BYTES, BLOCK_LINES, file);
    }
}

static void keep_putting(void)
{
    for (char line[LINE_BYTES + 1] = "000000000001000\n";;) {
        for (size_t i = 0; i < LINE_BYTES; i++)
            putc(line[i], file);
        for (size_t i = LINE_BYTES - 2; ++line[i] > '9'; i--)
            line[i] = '0';
    }
}

static void *read_line(void *input)
{
    char line[8];
    return fgets(line, sizeof line, input);
}

static FILE *silent_pipe(void)
{
    int ends[2];
    EXPECT_EQ(pipe(ends), 0);
    return fdopen(ends[0], "r");
}

static void prepare(const char *activity)
{
    sigset_t all;
    sigfillset(&all);
    if (strcmp(activity, "waits_deaf") == 0)
        sigprocmask(SIG_BLOCK, &all, NULL);
    if (strcmp(activity, "thread_reads") == 0)
        start_thread(read_line, silent_pipe());
    if (strcmp(activity, "thread_prints") == 0)
        start_thread(keep_printing, NULL);
    if (strcmp(activity, "prints_with_timer") == 0) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART},
                  NULL);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    }
}

static void act(const char *activity)
{
    static char large[8 << 20];
    void *(*const volatile fill)(void *, int, size_t) = memset;
    for (volatile unsigned spins = 0; strcmp(activity, "computes") == 0;)
        while (++spins)
            continue;
    while (strcmp(activity, "fills") == 0)
        fill(large, 1, sizeof large);
    while (strcmp(activity, "polls") == 0)
        shmem_int_test(&never, SHMEM_CMP_EQ, 1);
    while (strcmp(activity, "yields") == 0)
        sched_yield();
    if (strcmp(activity, "sleeps") == 0)
        sleep(600);
    if (strcmp(activity, "reads") == 0)
        read_line(silent_pipe());
    if (strncmp(activity, "prints", strlen("prints")) == 0)
        keep_printing(NULL);
    if (strcmp(activity, "writes") == 0)
        keep_writing_blocks();
    if (strcmp(activity, "puts") == 0)
        keep_putting();
    while (strcmp(activity, "flushes") == 0) {
        write_line();
        fflush(file);
    }
    shmem_int_wait_until(&never, SHMEM_CMP_EQ, 1);
}

static void end(const char *ending)
{
    usleep(20000);
    if (strcmp(ending, "global_exit") == 0)
        shmem_global_exit(0);
    if (strcmp(ending, "misuse") == 0)
        shmem_int_p(&never, 1, -1);
    if (strcmp(ending, "crash") == 0)
        abort();
    if (strcmp(ending, "interrupt") == 0)
        kill(getppid(), SIGINT);
    pause();
}

int main(int argc, char **argv)
{
    start_threaded_job();
    EXPECT_EQ(argc, pes + 2);
    const char *const activity = argv[me + 2];
    char name[64];
    snprintf(name, sizeof name, "file.%d.%s", me, activity);
    file = fopen(name, "w");
    while (lines < FIRST_LINES)
        write_line();
    shmem_barrier_all();
    prepare(activity);
    if (me == 0)
        end(argv[1]);
    act(activity);
    return 1;
}
