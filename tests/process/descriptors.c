/* Puts files of its own over the library's descriptors. Arguments: how, and how the job ends. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/api/job.h"

enum {
    DESCRIPTORS = 40
};

static int box = -1;

/* One file under every number, which must stay as it is: "data", and still open. */
static void take_descriptors(bool close_first)
{
    if (close_first)
        closefrom(STDERR_FILENO + 1);
    const int file = open("mine", O_RDWR);
    for (int fd = STDERR_FILENO + 1; fd < DESCRIPTORS; fd++)
        EXPECT_EQ(dup2(file, fd), fd);
}

static void fork_private_child(int *block)
{
    const pid_t child = fork();
    if (child == 0) {
        const bool copied = box == *block && box >= 0;
        box = *block = -2;
        _exit(!copied);
    }
    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
    EXPECT(box >= 0 && *block >= 0);
}

int main(int argc, char **argv)
{
    EXPECT_EQ(argc, 3);
    if (strcmp(argv[1], "early") == 0)
        take_descriptors(true);
    start_job();
    int *const block = shmem_malloc(sizeof *block);
    if (strcmp(argv[1], "early") != 0)
        take_descriptors(strcmp(argv[1], "closefrom") == 0);
    shmem_int_p(&box, me, (me + 1) % pes);
    shmem_int_p(block, me, (me + 1) % pes);
    shmem_barrier_all();
    EXPECT_EQ(box, (me + pes - 1) % pes);
    fork_private_child(block);
    shmem_barrier_all();
    for (int fd = STDERR_FILENO + 1; fd < DESCRIPTORS; fd++)
        EXPECT_EQ(lseek(fd, 0, SEEK_CUR), 0);
    if (strcmp(argv[2], "misuse") == 0)
        shmem_int_p(&box, 0, -1);
    shmem_global_exit(7);
}
