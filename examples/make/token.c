/* A token goes once round the ring, and each PE adds one to it. */
#include <shmem.h>
#include <stdio.h>

int main(void)
{
    static int token;
    shmem_init();
    const int me = shmem_my_pe();
    const int pes = shmem_n_pes();

    if (me != 0)
        shmem_int_wait_until(&token, SHMEM_CMP_NE, 0);
    shmem_int_atomic_set(&token, me == 0 ? 1 : token + 1, (me + 1) % pes);
    if (me == 0) {
        shmem_int_wait_until(&token, SHMEM_CMP_NE, 0);
        printf("the token passed %d of %d PEs\n", token, pes);
    }

    shmem_finalize();
    return me == 0 && token != pes;
}
