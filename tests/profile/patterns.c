/* patterns NAME...: traffic that can be worked out on paper, and ways to end. */
#include <pthread.h>
#include <shmemx.h>
#include <signal.h>
#include <unistd.h>

#include "tests/api/job.h"
#include "tests/named_cases.h"

enum {
    BYTES = 100,
    THREADS = 4,
    REPEATS = 5000
};

static char inbox[BYTES], outbox[BYTES];
static int64_t words[16], counter;
static uint64_t flag;
static long lock;

NAMED_CASE(ring)
{
    static char given[BYTES], taken[BYTES];
    memset(given, me % 100, BYTES);
    for (int lap = 0; lap < 3; lap++)
        shmem_putmem(taken, given, BYTES, right); /* the ring's put */
    shmem_barrier_all();
    EXPECT_EQ(taken[BYTES - 1], left % 100);
}

NAMED_CASE(transpose)
{
    shmem_putmem(inbox, outbox, BYTES, shmemx_pe_at(shmemx_pe_col(me), shmemx_pe_row(me)));
}

NAMED_CASE(gather)
{
    for (int pe = 1; me == 0 && pe < pes; pe++)
        shmem_getmem(inbox, outbox, BYTES, pe);
}

/* From PE 0 to PE 1: 8 + 24 + 16 + 32 bytes. Back: 8 + 40. And three atomics. */
NAMED_CASE(forms)
{
    static int64_t own[16];
    if (me != 0)
        return;
    shmem_int64_p(&words[0], 1, 1);
    shmem_int64_iput(&words[1], own, 2, 1, 3, 1);
    shmem_int64_put_nbi(&words[8], own, 2, 1);
    shmem_putmem_signal(inbox, outbox, 32, &flag, 1, SHMEM_SIGNAL_ADD, 1);
    shmem_putmem(inbox, outbox, 0, 1);
    shmem_int64_atomic_inc(&counter, 1);
    shmem_set_lock(&lock);
    shmem_clear_lock(&lock);
    EXPECT_EQ(shmem_int64_atomic_fetch(&counter, 1), 1);
    EXPECT_EQ(shmem_int64_g(&words[0], 1), 1);
    shmem_getmem_nbi(inbox, outbox, 40, 1);
    shmem_quiet();
}

/* Among the odd PEs, the first sends to the second. */
NAMED_CASE(team)
{
    shmem_team_t odd;
    shmem_ctx_t context;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 1, 2, pes / 2, NULL, 0, &odd);
    if (me != 1)
        return;
    EXPECT_EQ(shmem_team_create_ctx(odd, 0, &context), 0);
    shmem_ctx_putmem(context, inbox, outbox, BYTES, 1);
    shmem_ctx_destroy(context);
}

NAMED_CASE(library)
{
    shmem_barrier_all();
    shmem_broadcastmem(SHMEM_TEAM_WORLD, inbox, outbox, BYTES, 0);
    shmem_set_lock(&lock);
    shmem_clear_lock(&lock);
}

static void *put_often(void *slot)
{
    for (int i = 0; i < REPEATS; i++)
        shmem_int64_p(slot, i, right);
    return NULL;
}

NAMED_CASE(threads)
{
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; i++)
        EXPECT_EQ(pthread_create(&ids[i], NULL, put_often, &words[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(ids[i], NULL);
}

/* The peak is 1024 + 4096. */
NAMED_CASE(heap)
{
    void *const kept = shmem_malloc(1024);
    shmem_free(shmem_realloc(shmem_malloc(2048), 4096));
    shmem_free(shmem_malloc(512));
    shmem_free(kept);
}

NAMED_CASE(crash)
{
    shmem_barrier_all();
    if (me == 1)
        raise(SIGKILL);
}

NAMED_CASE(deadlock)
{
    shmem_uint64_wait_until(&flag, SHMEM_CMP_EQ, 99);
}

NAMED_CASE(dawdle)
{
    sleep(600);
}

NAMED_CASE(misuse)
{
    shmem_putmem(inbox, outbox, BYTES, pes);
}

int main(int argc, char **argv)
{
    start_threaded_job();
    for (int word = 1; word < argc; word++)
        if (find_case(argv[word]))
            find_case(argv[word])->run();
    return finish_job();
}

NAMED_CASE(odd_name)
{
#line 7 "<img src=x onerror=document.body.remove()><!--<script>\"&.c"
    shmem_putmem(inbox, outbox, 1, right);
}
