/* Puts and gets at every alignment of both ends, of lengths around each of the copy loops' steps.
 */
#include "tests/api/job.h"

enum {
    ROOM = 288,
    UNTOUCHED = 0xff,
};

static _Alignas(8) unsigned char source[ROOM], dest[ROOM];

static void expect_copied(size_t to, size_t from, size_t bytes, int sender)
{
    for (size_t i = 0; i < to + bytes + 8; i++) {
        EXPECT_EQ(dest[i], i - to < bytes ? (from + i - to + (size_t)sender) % 128 : UNTOUCHED);
        dest[i] = UNTOUCHED;
    }
}

/* The last PE's dest is PE 0's to write, and it gets that back to look at it. */
static void put_and_look(size_t to, size_t from, size_t bytes, int last, int blocking)
{
    shmem_putmem(dest, dest, to + bytes + 8, last);
    shmem_fence();
    (blocking ? shmem_putmem : shmem_putmem_nbi)(dest + to, source + from, bytes, last);
    shmem_quiet();
    shmem_getmem(dest, dest, to + bytes + 8, last);
    expect_copied(to, from, bytes, 0);
}

int main(void)
{
    static const size_t lengths[] = {0, 1, 2, 3, 4, 6, 8, 15, 23, 24, 39, 63, 64, 66, 76, 128, 271};
    start_job();
    const int last = pes - 1;
    for (size_t i = 0; i < ROOM; i++) {
        source[i] = (i + (size_t)me) % 128;
        dest[i] = UNTOUCHED;
    }
    shmem_barrier_all();
    for (size_t ends = 0; me == 0 && ends < 64; ends++) {
        const size_t to = ends / 8, from = ends % 8;
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            for (int blocking = 0; blocking <= 1; blocking++) {
                put_and_look(to, from, lengths[i], last, blocking);
                (blocking ? shmem_getmem : shmem_getmem_nbi)(dest + to, source + from, lengths[i],
                                                             last);
                shmem_quiet();
                expect_copied(to, from, lengths[i], last);
            }
        }
    }
    return finish_job();
}
