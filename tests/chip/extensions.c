/* shmemx.h, on any target. Usage: extensions [COLS], the width that the mesh must have. */
#include <shmemx.h>

#include "tests/api/job.h"

static void the_mesh_has_its_shape(void)
{
    const int rows = shmemx_mesh_rows(), cols = shmemx_mesh_cols();
    const int row = me / cols, col = me % cols;
    EXPECT_LE(pes, rows * cols);
    EXPECT_EQ(shmemx_pe_row(me), row);
    EXPECT_EQ(shmemx_pe_col(me), col);
    EXPECT_EQ(shmemx_pe_at(row, col), me);
    EXPECT_EQ(shmemx_pe_at(rows - 1, cols - 1), pes == rows * cols ? pes - 1 : -1);
    EXPECT_EQ(shmemx_pe_at(0, cols), -1);
    EXPECT_EQ(shmemx_pe_at(-1, 0), -1);
    EXPECT_EQ(shmemx_pe_row(pes), -1);
    EXPECT_EQ(shmemx_pe_col(-1), -1);

    EXPECT_EQ(shmemx_neighbor(me, SHMEMX_NORTH), row > 0 ? me - cols : -1);
    EXPECT_EQ(shmemx_neighbor(me, SHMEMX_SOUTH), me + cols < pes ? me + cols : -1);
    EXPECT_EQ(shmemx_neighbor(me, SHMEMX_WEST), col > 0 ? me - 1 : -1);
    const bool has_east = col + 1 < cols && me + 1 < pes;
    EXPECT_EQ(shmemx_neighbor(me, SHMEMX_EAST), has_east ? me + 1 : -1);
    const int east = shmemx_neighbor(me, SHMEMX_EAST | SHMEMX_WRAP);
    const int south = shmemx_neighbor(me, SHMEMX_SOUTH | SHMEMX_WRAP);
    EXPECT_EQ(east, has_east ? me + 1 : me - col);
    EXPECT_EQ(south, me + cols < pes ? me + cols : col);
    EXPECT_EQ(shmemx_neighbor(east, SHMEMX_WEST | SHMEMX_WRAP), me);
    EXPECT_EQ(shmemx_neighbor(south, SHMEMX_NORTH | SHMEMX_WRAP), me);
    EXPECT_EQ(shmemx_neighbor(me, 8), -1);
    EXPECT_EQ(shmemx_neighbor(pes, SHMEMX_WRAP), -1);
}

static void each_copy_is_a_lock(void)
{
    static long lock;
    static int count;
    EXPECT_EQ(shmemx_test_lock_pe(&lock, right), 0);
    shmem_barrier_all();
    EXPECT_EQ(shmemx_test_lock_pe(&lock, me), 1);
    shmem_barrier_all();
    shmemx_clear_lock_pe(&lock, right);

    const int last = pes - 1;
    for (int round = 0; round < 20; round++) {
        shmemx_set_lock_pe(&lock, 0);
        if (last != 0)
            shmemx_set_lock_pe(&lock, last);
        shmem_int_p(&count, shmem_int_g(&count, pes / 2) + 1, pes / 2);
        if (last != 0)
            shmemx_clear_lock_pe(&lock, last);
        shmemx_clear_lock_pe(&lock, 0);
    }
    shmem_barrier_all();
    EXPECT_EQ(shmem_int_g(&count, pes / 2), 20 * pes);
    EXPECT_EQ(lock, 0);
}

static void the_break_gives_symmetric_memory(void)
{
    char *kept = shmem_malloc(5);
    char *start = shmemx_sbrk(0);
    EXPECT(start >= kept + 5 && (uintptr_t)start % 8 == 0);
    EXPECT(shmemx_sbrk(3) == start);
    EXPECT(shmemx_sbrk(197) == start + 3);
    char *above = shmem_malloc(300);
    EXPECT(above >= start + 200 && (char *)shmemx_sbrk(0) >= above + 300);

    char text[200];
    memset(text, me, sizeof text);
    shmem_putmem(start, text, sizeof text, right);
    shmem_barrier_all();
    EXPECT_EQ(start[199], left);

    EXPECT(shmemx_sbrk(PTRDIFF_MAX) == (void *)-1);
    EXPECT(shmemx_sbrk(PTRDIFF_MIN) == (void *)-1);
    EXPECT_EQ(shmemx_brk(NULL), -1);
    EXPECT_EQ(shmemx_brk(start + 200), 0);
    EXPECT(shmemx_sbrk(-100) == start + 200);
    EXPECT_EQ(shmemx_brk(start), 0);
    EXPECT(shmemx_sbrk(0) == start);
    EXPECT(shmem_malloc(300) == start);
    shmem_free(start);
    shmem_free(kept);
}

static void copies_move_just_their_bytes(void)
{
    static const struct {
        void (*copy)(void *, const void *, size_t);
        size_t size;
    } forms[] = {{shmemx_memcpy, 1},    {shmemx_memcpy_nbi, 1}, {shmemx_memcpy8, 1},
                 {shmemx_memcpy16, 2},  {shmemx_memcpy32, 4},   {shmemx_memcpy64, 8},
                 {shmemx_memcpy128, 16}};
    static _Alignas(16) unsigned char inbox[80], source[80];
    unsigned char *remote = shmem_ptr(inbox, right);
    for (size_t i = 0; i < sizeof source; i++)
        source[i] = (unsigned char)(i + 1);

    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
        const size_t size = forms[form].size, count = 43 / size, to = size, from = form * size % 16;
        memset(inbox, 0, sizeof inbox);
        shmem_barrier_all();
        forms[form].copy(remote + to, source + from, count);
        forms[form].copy(NULL, NULL, 0);
        shmem_barrier_all();
        for (size_t i = 0; i < sizeof inbox; i++)
            EXPECT_EQ(inbox[i], i >= to && i < to + count * size ? i - to + from + 1 : 0);
    }
}

int main(int argc, char **argv)
{
    start_job();
    if (argc > 1)
        EXPECT_EQ(shmemx_mesh_cols(), atoi(argv[1]));
    the_mesh_has_its_shape();
    each_copy_is_a_lock();
    the_break_gives_symmetric_memory();
    copies_move_just_their_bytes();
    return finish_job();
}
