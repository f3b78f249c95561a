/* A program and its shared library are one PE. */
#include "tests/api/job.h"
#include "tests/process/plugin.h"

int main(void)
{
    static int global;
    start_job();
    EXPECT_EQ(plugin_rotate(&global), 2 * left + 1);
    EXPECT_EQ(plugin_rotate(shmem_malloc(sizeof(int))), 2 * left + 1);
    return finish_job();
}
