/* What is symmetric in a process, and what is not. */
#include <sys/wait.h>
#include <unistd.h>

#include "tests/api/job.h"

enum {
    LARGE = 1 << 24
};

static int initialized[3] = {4, 5, 6};
static int from_constructor, before_init;
static char large[LARGE];

__attribute__((constructor)) static void construct(void)
{
    from_constructor = 11;
}

static void globals(void)
{
    static int in_function;
    int on_stack = 0, *private = malloc(sizeof *private);
    EXPECT_EQ(shmem_addr_accessible(&on_stack, right), 0);
    EXPECT_EQ(shmem_addr_accessible(private, right), 0);
    free(private);

    shmem_int_p(&in_function, me, right);
    shmem_char_p(&large[LARGE - 1], (char)(me + 1), right);
    shmem_barrier_all();
    EXPECT_EQ(in_function, left);
    EXPECT_EQ(large[LARGE - 1], left + 1);
    EXPECT_EQ(shmem_int_g(&initialized[2], right), 6);
    EXPECT_EQ(shmem_int_g(&from_constructor, right), 11);
    EXPECT_EQ(shmem_int_g(&before_init, right), 12);
}

/* Neither sees the other's later stores, and the child's exit is not the PE's. */
static void child_is_apart(void)
{
    static volatile int parents = 1, childs = 1;
    int channel[2], status;
    char go = 0;
    EXPECT_EQ(pipe(channel), 0);
    const pid_t child = fork();
    if (child == 0) {
        childs = 2;
        exit(read(channel[0], &go, 1) == 1 && parents == 1 && large[LARGE - 1] == left + 1 ? 0 : 3);
    }
    parents = 2;
    EXPECT_EQ(write(channel[1], &go, 1), 1);
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(childs, 1);
    EXPECT_EQ(system("exit 4"), 4 << 8);
    shmem_barrier_all();
    EXPECT_EQ(shmem_int_g((const int *)&parents, right), 2);
}

/* The last PE makes no library call while PE 0 reads it and writes to it. */
static void target_takes_no_part(void)
{
    static volatile int done;
    if (me == 0) {
        shmem_int_p((int *)&done, shmem_int_g(&initialized[0], pes - 1), pes - 1);
        shmem_quiet();
    }
    while (me == pes - 1 && done != 4)
        usleep(1000);
}

int main(void)
{
    before_init = 12;
    start_job();
    globals();
    child_is_apart();
    target_takes_no_part();
    shmem_finalize();

    /* The process goes on as an ordinary one. */
    char *copy = calloc(1, LARGE);
    EXPECT(copy != NULL);
    copy[0] = large[LARGE - 1];
    EXPECT_EQ(copy[0], left + 1);
    free(copy);
    return 0;
}
