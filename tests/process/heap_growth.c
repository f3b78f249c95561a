/* heap_growth SIZE [one | again | thread | hang]   Sets it, and prints whether 24 MiB fit. */
#include <sys/wait.h>

#include "tests/api/job.h"
#include "tests/threads.h"

enum {
    BYTES = 24 << 20
};

static long initialized = 7, inbox;
static char sparse[1 << 20], early[1 << 16];

__attribute__((constructor(102))) static void store_early(void)
{
    early[sizeof early / 2] = 5;
}

static void expect_globals(int pe)
{
    EXPECT_EQ(shmem_long_g(&initialized, pe), 7);
    EXPECT_EQ(shmem_char_g(&early[sizeof early / 2], pe), 5);
    EXPECT_EQ(shmem_char_g(&sparse[sizeof sparse - 1], pe), 9);
}

static void expect_private_child(void)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(initialized++ != 7);
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(initialized, 7);
}

int main(int argc, char **argv)
{
    const char *const how = argc > 2 ? argv[2] : "", *const pe = getenv("EPIMESH_PE");
    if (strcmp(how, "thread") == 0)
        start_thread(sleep_for_ever, NULL);
    if (strcmp(how, "again") == 0) {
        start_job();
        shmem_char_p(&sparse[sizeof sparse / 2], 4, right);
        shmem_finalize();
    }
    sparse[sizeof sparse - 1] = 9;
    if (strcmp(how, "one") != 0 || (pe && strcmp(pe, "1") == 0))
        setenv("SHMEM_SYMMETRIC_SIZE", argv[1], 1);
    start_job();
    expect_globals(right);
    EXPECT_EQ(sparse[sizeof sparse / 2], strcmp(how, "again") == 0 ? 4 : 0);
    char *const block = shmem_malloc(BYTES);
    shmem_long_p(&inbox, right, right);
    if (block)
        shmem_char_p(&block[BYTES - 1], 3, right);
    shmem_barrier_all();
    EXPECT_EQ(inbox, me);
    EXPECT(!block || block[BYTES - 1] == 3);
    expect_private_child();
    if (me == 0)
        puts(block ? "fits" : "full");
    if (strcmp(how, "hang") == 0)
        shmem_long_wait_until(&initialized, SHMEM_CMP_EQ, 0);
    return finish_job();
}
