/* patterns NAME...: traffic that can be worked out on paper, and ways to end. */
#include <pthread.h>
#include <shmem.h>
#include <shmemx.h>
#include <signal.h>
#include <unistd.h>

#include "tests/expect.h"

enum {
    BYTES = 100,
    THREADS = 4,
    REPEATS = 5000
};

static char inbox[BYTES], outbox[BYTES];
static int64_t words[16], counter;
static uint64_t flag;
static long lock;
static int me, pes, next;

static void ring(void)
{
    static char given[BYTES], taken[BYTES];
    memset(given, me % 100, BYTES);
    for (int lap = 0; lap < 3; lap++)
        shmem_putmem(taken, given, BYTES, next); /* the ring's put */
    shmem_barrier_all();
    EXPECT_EQ(taken[BYTES - 1], (me + pes - 1) % pes % 100);
}

static void transpose(void)
{
    shmem_putmem(inbox, outbox, BYTES, shmemx_pe_at(shmemx_pe_col(me), shmemx_pe_row(me)));
}

static void gather(void)
{
    for (int pe = 1; me == 0 && pe < pes; pe++)
        shmem_getmem(inbox, outbox, BYTES, pe);
}

/* From PE 0 to PE 1: 8 + 24 + 16 + 32 bytes. Back: 8 + 40. And three atomics. */
static void forms(void)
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
static void team(void)
{
    shmem_team_t odd;
    shmem_ctx_t ctx;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 1, 2, pes / 2, NULL, 0, &odd);
    if (me != 1)
        return;
    EXPECT_EQ(shmem_team_create_ctx(odd, 0, &ctx), 0);
    shmem_ctx_putmem(ctx, inbox, outbox, BYTES, 1);
    shmem_ctx_destroy(ctx);
}

static void library(void)
{
    shmem_barrier_all();
    shmem_broadcastmem(SHMEM_TEAM_WORLD, inbox, outbox, BYTES, 0);
    shmem_set_lock(&lock);
    shmem_clear_lock(&lock);
}

static void *put_often(void *slot)
{
    for (int i = 0; i < REPEATS; i++)
        shmem_int64_p(slot, i, next);
    return NULL;
}

static void threads(void)
{
    pthread_t ids[THREADS];
    for (int i = 0; i < THREADS; i++)
        EXPECT_EQ(pthread_create(&ids[i], NULL, put_often, &words[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(ids[i], NULL);
}

/* The peak is 1024 + 4096. */
static void heap(void)
{
    void *const kept = shmem_malloc(1024);
    shmem_free(shmem_realloc(shmem_malloc(2048), 4096));
    shmem_free(shmem_malloc(512));
    shmem_free(kept);
}

static void crash(void)
{
    shmem_barrier_all();
    if (me == 1)
        raise(SIGKILL);
}

static void deadlock(void)
{
    shmem_uint64_wait_until(&flag, SHMEM_CMP_EQ, 99);
}

static void dawdle(void)
{
    sleep(600);
}

static void misuse(void)
{
    shmem_putmem(inbox, outbox, BYTES, pes);
}

static void odd_name(void);

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } patterns[] = {{"ring", ring},         {"transpose", transpose}, {"gather", gather},
                    {"forms", forms},       {"team", team},           {"library", library},
                    {"threads", threads},   {"heap", heap},           {"crash", crash},
                    {"deadlock", deadlock}, {"dawdle", dawdle},       {"misuse", misuse},
                    {"odd-name", odd_name}};
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    me = shmem_my_pe();
    pes = shmem_n_pes();
    next = (me + 1) % pes;
    for (int word = 1; word < argc; word++)
        for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
            if (strcmp(argv[word], patterns[i].name) == 0)
                patterns[i].run();
    shmem_finalize();
    return 0;
}

static void odd_name(void)
{
#line 7 "<img src=x onerror=document.body.remove()><!--<script>\"&.c"
    shmem_putmem(inbox, outbox, 1, next);
}
