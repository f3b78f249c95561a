/* The heap holds a block of argv[1] bytes, of which argv[2] are written, and none of argv[3]. */
#include "tests/api/job.h"

int main(int argc, char **argv)
{
    EXPECT_EQ(argc, 4);
    const size_t size = strtoull(argv[1], NULL, 0), written = strtoull(argv[2], NULL, 0);
    const size_t too_much = strtoull(argv[3], NULL, 0);
    start_job();

    char *block = shmem_malloc(size);
    EXPECT(block != NULL);
    memset(block + size - written, me + 1, written);
    EXPECT(shmem_malloc(too_much) == NULL);
    EXPECT(shmem_realloc(block, too_much) == NULL);
    shmem_barrier_all();
    EXPECT_EQ(shmem_char_g(block + size - 1, right), right + 1);
    shmem_free(block);
    EXPECT(shmem_malloc(size) != NULL);
    return finish_job();
}
