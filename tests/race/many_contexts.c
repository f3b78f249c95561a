/* So many live contexts that a detector which visited them all at each call would never finish. */
#include "tests/api/job.h"

static long counter;
static uint64_t arrived;

int main(int argc, char **argv)
{
    const int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 100000;
    start_job();
    long *const slots = shmem_calloc((size_t)count, sizeof *slots);
    shmem_ctx_t *const contexts = calloc((size_t)count, sizeof(shmem_ctx_t));
    const long source = 7;
    for (int i = 0; i < count; i++)
        EXPECT_EQ(shmem_ctx_create(0, &contexts[i]), 0);
    for (int i = 0; i < count; i++) {
        shmem_ctx_long_put_signal_nbi(contexts[i], &slots[i], &source, 1, &arrived, 1,
                                      SHMEM_SIGNAL_ADD, right);
        shmem_ctx_long_atomic_inc(contexts[i], &counter, 0);
        shmem_ctx_fence(contexts[i]);
        shmem_uint64_test(&arrived, SHMEM_CMP_GE, 0);
    }
    shmem_signal_wait_until(&arrived, SHMEM_CMP_EQ, (uint64_t)count);
    for (int i = 0; i < count; i++) {
        EXPECT_EQ(slots[i], source);
        shmem_ctx_quiet(contexts[i]);
    }
    shmem_sync_all();
    for (int i = 0; i < count; i++) {
        EXPECT_EQ(shmem_ctx_long_g(contexts[i], &counter, 0), (long)count * pes);
        shmem_ctx_destroy(contexts[i]);
    }
    free(contexts);
    return finish_job();
}
