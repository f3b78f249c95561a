/* Puts and gets: contiguous, single, strided and with a signal, on globals and on the heap. */
#include "tests/api/element.h"

#define CELLS 24
#define UNTOUCHED(index) value(me, 100 + (index))

static TYPE globals[2][CELLS];
static TYPE *source;
static TYPE *dest;
static uint64_t signal_word;

static void reset(void)
{
    for (int i = 0; i < CELLS; i++) {
        source[i] = value(me, i);
        dest[i] = UNTOUCHED(i);
    }
    signal_word = 5;
    shmem_barrier_all();
}

/* dest + 1 holds `blocks` runs from source + 2 of PE `from`, and nothing else has changed. */
static void expect_runs(int from, int dest_stride, int source_stride, int run, int blocks)
{
    TYPE expected[CELLS];
    for (int i = 0; i < CELLS; i++)
        expected[i] = UNTOUCHED(i);
    for (int block = 0; block < blocks; block++)
        for (int i = 0; i < run; i++)
            expected[1 + block * dest_stride + i] = value(from, 2 + block * source_stride + i);
    for (int i = 0; i < CELLS; i++)
        EXPECT_SAME(dest[i], expected[i]);
    settle();
    reset();
}

static void contiguous(int count)
{
    CALL_CTX(put, , dest + 1, source + 2, count, target(right));
    settle();
    expect_runs(left, 0, 0, count, 1);

    CALL_CTX(put, _nbi, dest + 1, source + 2, count, target(right));
    settle();
    expect_runs(left, 0, 0, count, 1);

    CALL_CTX(get, , dest + 1, source + 2, count, target(right));
    expect_runs(right, 0, 0, count, 1);

    CALL_CTX(get, _nbi, dest + 1, source + 2, count, target(right));
    shmem_ctx_quiet(ctx);
    expect_runs(right, 0, 0, count, 1);
}

static void signalled(void)
{
    CALL_CTX(put, _signal, dest + 1, source + 2, 7, &signal_word, 9, SHMEM_SIGNAL_SET,
             target(right));
    EXPECT_EQ(shmem_signal_wait_until(&signal_word, SHMEM_CMP_NE, 5), 9);
    expect_runs(left, 0, 0, 7, 1);

    CALL_CTX(put, _signal_nbi, dest + 1, source + 2, 3, &signal_word, 9, SHMEM_SIGNAL_ADD,
             target(right));
    EXPECT_EQ(shmem_signal_wait_until(&signal_word, SHMEM_CMP_NE, 5), 14);
    expect_runs(left, 0, 0, 3, 1);
}

static void transfers(void)
{
    reset();
    contiguous(generic ? 1 : 19);
    signalled();
#if SETS & RMA
    CALL_CTX(p, , dest + 1, value(me, 2), target(right));
    settle();
    expect_runs(left, 0, 0, 1, 1);

    EXPECT_SAME(CALL_CTX(g, , source + 2, target(right)), value(right, 2));
#endif
#if !(SETS & MEM)
    CALL_CTX(iput, , dest + 1, source + 2, 3, 2, 7, target(right));
    settle();
    expect_runs(left, 3, 2, 1, 7);

    CALL_CTX(iget, , dest + 1, source + 2, 2, 3, 7, target(right));
    expect_runs(right, 2, 3, 1, 7);

    CALL_CTX(ibput, , dest + 1, source + 2, 5, 3, 3, 4, target(right));
    settle();
    expect_runs(left, 5, 3, 3, 4);

    CALL_CTX(ibget, , dest + 1, source + 2, 3, 4, 2, 5, target(right));
    expect_runs(right, 3, 4, 2, 5);
#endif
}

static void on_globals_or_heap(void)
{
    TYPE *heap = shmem_malloc(sizeof globals);
    source = generic == with_ctx ? globals[0] : heap;
    dest = generic == with_ctx ? heap + CELLS : globals[1];
    transfers();
    shmem_free(heap);
}

int main(void)
{
    start_job();
    in_each_form(on_globals_or_heap);
    return finish_job();
}
