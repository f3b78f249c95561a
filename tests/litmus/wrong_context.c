/* A quiet completes the operations of one context only.
 * Wrong as it stands, right with -DCORRECT. Needs 2 PEs or more. */
#include "litmus.h"

static long data;

int main(void)
{
    shmem_init();
    shmem_ctx_t context;
    expect_value("the result of shmem_ctx_create", shmem_ctx_create(0, &context), 0);
    if (shmem_my_pe() == 0) {
        shmem_ctx_long_p(context, &data, VALUE, 1); /* RACE */
#ifdef CORRECT
        shmem_ctx_quiet(context);
#else
        shmem_quiet();
#endif
    }
    shmem_sync_all();
    if (shmem_my_pe() == 1)
        expect_value("data", data, VALUE); /* RACE */
    shmem_ctx_destroy(context);
    shmem_finalize();
    return 0;
}
