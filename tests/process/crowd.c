/* Collectives where the host's ways run out: of PEs that may work for all, of trays, of room. */
#include <shmem.h>

#include "tests/expect.h"

enum {
    ROUNDS = 150,
    LONGEST = 40000 /* several workers' worth, and more than a tray holds */
};

int main(void)
{
    shmem_init();
    const int me = shmem_my_pe(), pes = shmem_n_pes();
    int *const source = shmem_malloc(LONGEST * sizeof *source);
    int *const dest = shmem_malloc(LONGEST * sizeof *dest);
    for (int round = 0; round < ROUNDS; round++) {
        const int length = round % 50 ? 1 + round : LONGEST, last = length - 1;
        source[0] = source[last] = me + round;
        shmem_int_sum_reduce(SHMEM_TEAM_WORLD, dest, source, (size_t)length);
        EXPECT_EQ(dest[0], pes * (pes - 1) / 2 + pes * round);
        EXPECT_EQ(dest[last], dest[0]);
        shmem_int_broadcast(SHMEM_TEAM_WORLD, dest, source, (size_t)length, round % pes);
        EXPECT_EQ(dest[last], round % pes + round);
    }

    /* Pairs, in both directions: more groups at once than there are trays. */
    for (int shift = 0; shift < 2; shift++) {
        static long sync_words[2][SHMEM_BCAST_SYNC_SIZE];
        const int first = me - (me + shift) % 2;
        source[0] = dest[0] = me;
        for (int root = 0; first >= 0 && first + 1 < pes && root < 2; root++) {
            shmem_broadcast32(dest, source, 1, root, first, 0, 2, sync_words[root]);
            EXPECT_EQ(dest[0], root == 1 && me == first ? first + 1 : first);
        }
        shmem_barrier_all();
    }
    shmem_finalize();
    return 0;
}
