/*
 * bench [WORK]...   Times each work, and checks its results. With none it only starts and ends.
 * Portable OpenSHMEM 1.4. All data but one variable is in the symmetric heap.
 */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "timing.h"

enum {
    WORK_LENGTH = VECTOR_LENGTH / 2 + 1 + SHMEM_REDUCE_MIN_WRKDATA_SIZE,
    TABLE_LENGTH = 1024,
    STEPS = 1 << 20, /* in a round of computing */
};

static struct {
    long word, lock, rounds, table[TABLE_LENGTH];
    long source[VECTOR_LENGTH], dest[2][VECTOR_LENGTH];
    long work[2][WORK_LENGTH], sync[2][SHMEM_SYNC_SIZE];
} * heap;
static long global_word;
static char *large_dest, *large_source;
static long *row_out, *row_in;
static int me, pes;

static void verify(int right, const char *what)
{
    if (right)
        return;
    fprintf(stderr, "bench: PE %d: wrong result of %s\n", me, what);
    shmem_global_exit(1);
}

static void put_to(long *word, long rounds)
{
    for (long round = 1; me == 0 && round <= rounds; round++)
        shmem_long_put(word, &round, 1, 1);
    shmem_barrier_all();
    verify(me != 1 || *word == rounds, "put");
}

static void put(long rounds)
{
    put_to(&heap->word, rounds);
}

static void put_global(long rounds)
{
    put_to(&global_word, rounds);
}

static void get(long rounds)
{
    long sum = 0, value;
    for (long round = 0; me == 0 && round < rounds; round++) {
        shmem_long_get(&value, &heap->source[0], 1, 1);
        sum += value;
    }
    verify(me != 0 || sum == rounds, "get");
}

static void fetch_add(long rounds)
{
    long old = rounds - 1;
    for (long round = 0; me == 0 && round < rounds; round++)
        old = shmem_long_atomic_fetch_add(&heap->word, 1, 1);
    verify(old == rounds - 1, "fetch_add");
}

static void n_pes(long rounds)
{
    long sum = 0;
    for (long round = 0; me == 0 && round < rounds; round++)
        sum += shmem_n_pes();
    verify(me != 0 || sum == rounds * pes, "n_pes");
}

static void put_large(long rounds)
{
    for (long round = 1; me == 0 && round <= rounds; round++) {
        large_source[LARGE_BYTES - 1] = (char)round;
        shmem_putmem(large_dest, large_source, LARGE_BYTES, 1);
        shmem_quiet();
    }
    shmem_barrier_all();
    verify(me != 1 || large_dest[LARGE_BYTES - 1] == (char)rounds, "a large put");
}

static void barrier(long rounds)
{
    const volatile long *const word = &heap->word;
    for (long round = 1; round <= rounds; round++) {
        if (round == rounds)
            shmem_long_p(&heap->word, round, (me + 1) % pes);
        shmem_barrier_all();
    }
    verify(*word == rounds, "barrier");
}

static void sum(long rounds)
{
    for (long round = 0; round < rounds; round++) {
        const long turn = round % 2, last = VECTOR_LENGTH - 1;
        heap->source[last] = me + round;
        shmem_long_sum_to_all(heap->dest[turn], heap->source, VECTOR_LENGTH, 0, 0, pes,
                              heap->work[turn], heap->sync[turn]);
        verify(heap->dest[turn][last] == pes * (pes - 1L) / 2 + pes * round, "sum");
    }
}

static void broadcast(long rounds)
{
    for (long round = 0; round < rounds; round++) {
        const long turn = round % 2, last = VECTOR_LENGTH - 1;
        heap->source[last] = me + round;
        shmem_broadcast64(heap->dest[turn], heap->source, VECTOR_LENGTH, 0, 0, 0, pes,
                          heap->sync[turn]);
        shmem_barrier_all();
        verify(me == 0 || heap->dest[turn][last] == round, "broadcast");
    }
}

static void ring(long rounds)
{
    for (long lap = 1; lap <= rounds; lap++) {
        if (me == 0)
            shmem_long_p(&heap->word, lap, 1);
        shmem_long_wait_until(&heap->word, SHMEM_CMP_GE, lap);
        verify(heap->word == lap, "the ring");
        if (me != 0)
            shmem_long_p(&heap->word, lap, (me + 1) % pes);
    }
}

static void lock(long rounds)
{
    for (long round = 0; round < rounds; round++) {
        shmem_set_lock(&heap->lock);
        shmem_long_p(&heap->word, shmem_long_g(&heap->word, 0) + 1, 0);
        shmem_clear_lock(&heap->lock);
        shmem_barrier_all();
    }
    verify(me != 0 || heap->word == rounds * pes, "the lock");
}

static void exchange_rows(long rounds, int by_puts)
{
    for (long round = 0; round < rounds; round++) {
        for (int pe = 0; pe < pes; pe++) {
            row_out[pe] = (round * pes + me) * pes + pe;
            if (by_puts)
                shmem_long_p(&row_in[me], row_out[pe], pe);
        }
        if (by_puts)
            shmem_barrier_all();
        else
            shmem_alltoall64(row_in, row_out, 1, 0, 0, pes, heap->sync[0]);
        for (int pe = 0; pe < pes; pe++)
            verify(row_in[pe] == (round * pes + pe) * pes + me, "all-to-all");
        shmem_barrier_all();
    }
}

static void alltoall(long rounds)
{
    exchange_rows(rounds, 0);
}

static void put_to_all(long rounds)
{
    exchange_rows(rounds, 1);
}

static void plain_ring(long rounds)
{
    const volatile long *const word = &heap->word;
    for (long lap = 1; lap <= rounds; lap++) {
        if (me == 0)
            shmem_long_p(&heap->word, lap, 1);
        while (*word < lap)
            continue;
        verify(*word == lap, "the ring of plain loads");
        if (me != 0)
            shmem_long_p(&heap->word, lap, (me + 1) % pes);
    }
}

/* A progress loop as real programs have: it spans several functions, and counts as it goes. */
struct progress {
    long round, polls;
    int next, received;
};

static __attribute__((noinline)) int has_mail(struct progress *progress)
{
    progress->polls++;
    return ((volatile long *)row_in)[progress->next] >= progress->round;
}

static __attribute__((noinline)) int advance(struct progress *progress)
{
    if (has_mail(progress) && row_out[progress->next] < progress->round) {
        row_out[progress->next] = progress->round;
        progress->received++;
    }
    progress->next = (progress->next + 1) % pes;
    return progress->received < pes;
}

static void mailboxes(long rounds)
{
    volatile long **const boxes = malloc((size_t)pes * sizeof *boxes);
    for (int pe = 0; pe < pes; pe++) {
        boxes[pe] = shmem_ptr(row_in, pe);
        verify(boxes[pe] != NULL, "shmem_ptr");
        row_in[pe] = row_out[pe] = 0;
    }
    shmem_barrier_all();
    for (long round = 1; round <= rounds; round++) {
        for (int pe = 0; pe < pes; pe++)
            boxes[pe][me] = round; /* NOLINT(clang-analyzer-core.NullDereference): pes is fixed */
        for (struct progress progress = {.round = round}; advance(&progress);)
            continue;
    }
    for (int pe = 0; pe < pes; pe++)
        verify(row_in[pe] == rounds, "the mailboxes");
    free((void *)boxes);
}

static unsigned long long next_random(unsigned long long state)
{
    return state * 6364136223846793005ULL + 1442695040888963407ULL;
}

static void compute(long rounds)
{
    shmem_barrier_all(); /* or the others may compute for slices before PE 0 starts its clock */
    unsigned long long state = (unsigned)me;
    for (long step = 0; step < rounds * STEPS; step++)
        state = next_random(state);
    verify(state % STEPS == (unsigned)me, "computing"); /* the low bits' period */
    shmem_barrier_all();
}

static void compute_after_ptr(long rounds)
{
    verify(shmem_ptr(heap, (me + 1) % pes) != NULL, "shmem_ptr");
    compute(rounds);
}

/* A round is one addition by each PE. */
static void random_add(long rounds)
{
    memset(heap->table, 0, sizeof heap->table);
    shmem_barrier_all();
    unsigned long long state = (unsigned)me;
    for (long round = 0; round < rounds; round++) {
        state = next_random(state);
        shmem_long_atomic_add(&heap->table[(state >> 20) % TABLE_LENGTH], 1,
                              (int)((state >> 32) * (unsigned)pes >> 32));
    }
    shmem_barrier_all();
    heap->source[0] = 0;
    for (int i = 0; i < TABLE_LENGTH; i++)
        heap->source[0] += heap->table[i];
    shmem_long_sum_to_all(heap->dest[0], heap->source, 1, 0, 0, pes, heap->work[0], heap->sync[0]);
    verify(heap->dest[0][0] == rounds * pes, "random additions");
}

static const struct work {
    const char *name;
    void (*run)(long rounds);
} works[] = {
    {"put", put},
    {"get", get},
    {"fetch_add", fetch_add},
    {"n_pes", n_pes},
    {"put_global", put_global},
    {"put_large", put_large},
    {"barrier", barrier},
    {"sum", sum},
    {"broadcast", broadcast},
    {"ring", ring},
    {"lock", lock},
    {"alltoall", alltoall},
    {"put_to_all", put_to_all},
    {"plain_ring", plain_ring},
    {"mailboxes", mailboxes},
    {"compute", compute},
    {"compute_after_ptr", compute_after_ptr},
    {"random_add", random_add},
};

static void measure(const struct work *work)
{
    for (long rounds = 1; rounds > 0;) {
        heap->word = 0;
        heap->source[0] = me;
        shmem_barrier_all();
        const double start = seconds_now();
        work->run(rounds);
        const double seconds = seconds_now() - start;
        heap->rounds = next_rounds(rounds, seconds);
        if (me == 0 && heap->rounds == 0)
            printf("%s %g\n", work->name, seconds / (double)rounds);
        shmem_barrier_all();
        rounds = shmem_long_g(&heap->rounds, 0);
    }
    shmem_barrier_all();
}

static void allocate(void)
{
    heap = shmem_calloc(1, sizeof *heap);
    row_out = shmem_calloc((size_t)pes, sizeof *row_out);
    row_in = shmem_calloc((size_t)pes, sizeof *row_in);
    large_dest = shmem_align(4096, LARGE_BYTES);
    large_source = shmem_align(4096, LARGE_BYTES);
    verify(heap && row_out && row_in && large_dest && large_source, "allocation");
    for (int i = 0; i < SHMEM_SYNC_SIZE; i++)
        heap->sync[0][i] = heap->sync[1][i] = SHMEM_SYNC_VALUE;
    if (me == 0)
        memset(large_source, 1, LARGE_BYTES);
}

int main(int argc, char **argv)
{
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    if (argc > 1)
        allocate();
    for (int i = 1; i < argc; i++) {
        const struct work *work = works, *const end = works + sizeof works / sizeof *works;
        while (work < end && strcmp(work->name, argv[i]) != 0)
            work++;
        if (work == end || pes < 2) {
            fprintf(stderr, "bench: '%s' is no work, or there is only one PE\n", argv[i]);
            shmem_global_exit(2);
        }
        measure(work);
    }
    shmem_finalize();
    return 0;
}
