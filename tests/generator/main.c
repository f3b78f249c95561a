/* generator SEED [threads] [small] [verbose]: runs the program that the seed stands for. */
#include <pthread.h>

#include "tests/generator/generator.h"

enum {
    EPISODES = 80,
    THREAD_EPISODES = 10,
    THREADS = 3,
    SLABS = 6, /* of a pool; an episode gets one */
    SMALL_SLAB = 1024,
    LARGE_SLAB = 96 << 10,
};

struct pool {
    uint8_t *symmetric, *private;
    size_t slab_bytes, used;
};

/* What one thread works with. Its first teams hold every PE, and the rest come and go. */
struct thread {
    struct random random;
    struct group teams[TEAMS];
    struct pool pools[2];
    bool is_main;
};

static bool with_threads, verbose;
static uint64_t globals[SLABS * SMALL_SLAB / sizeof(uint64_t)];

static void run_threads(struct episode *episode, struct thread *parent);

static struct pool new_pool(void *symmetric, size_t slab_bytes)
{
    const struct pool pool = {symmetric ? symmetric : shmem_calloc(SLABS, slab_bytes),
                              calloc(SLABS, slab_bytes), slab_bytes, 0};
    EXPECT(pool.symmetric && pool.private);
    return pool;
}

static void complete_all(const struct thread *thread)
{
    for (size_t i = 0; i < TEAMS; i++)
        shmem_ctx_quiet(thread->teams[i].ctx);
    shmem_quiet();
    sync_group(&thread->teams[0]);
}

static struct episode new_episode(struct thread *thread)
{
    struct pool *const pool = &thread->pools[random_below(&thread->random, 2)];
    if (pool->used == SLABS * pool->slab_bytes) {
        complete_all(thread);
        memset(pool->symmetric, 0, pool->used);
        memset(pool->private, 0, pool->used);
        pool->used = 0;
        sync_group(&thread->teams[0]);
    }
    const size_t begin = pool->used, end = pool->used += pool->slab_bytes;
    const uint64_t name = random_next(&thread->random);
    return (struct episode){.random = {name},
                            .name = name,
                            .symmetric = {pool->symmetric + begin, pool->symmetric + end},
                            .private = {pool->private + begin, pool->private + end}};
}

/* Two of the teams that come and go give way to parts of another. */
static void replace_teams(struct episode *episode, struct thread *thread)
{
    const int first = FIXED_TEAMS + 2 * draw(episode, (TEAMS - FIXED_TEAMS) / 2);
    destroy_team(&thread->teams[first]);
    destroy_team(&thread->teams[first + 1]);
    episode->group = thread->teams[(first + 2 + draw(episode, TEAMS - 2)) % TEAMS];
    if (episode->group.size > 0)
        split_team(episode, &thread->teams[first], &thread->teams[first + 1]);
}

static void change_heap(struct episode *episode, struct thread *thread)
{
    if (thread->is_main)
        churn_heap(episode);
}

static const struct kind {
    const char *name;
    int weight;
    void (*on_group)(struct episode *episode);
    void (*on_all)(struct episode *episode, struct thread *thread);
} kinds[] = {
    {"puts", 20, run_puts, NULL},       {"gets", 10, run_gets, NULL},
    {"signals", 10, run_signals, NULL}, {"atomics", 10, run_atomics, NULL},
    {"lock", 5, run_lock, NULL},        {"collective", 25, run_collective, NULL},
    {"teams", 8, NULL, replace_teams},  {"heap", 10, NULL, change_heap},
    {"threads", 2, NULL, run_threads},
}; /* the weights add up to 100 */

static void run_episode(struct thread *thread)
{
    struct episode episode = new_episode(thread);
    const struct kind *kind = kinds;
    for (int left = draw(&episode, 100); left >= kind->weight; kind++)
        left -= kind->weight;
    if (verbose)
        fprintf(stderr, "PE %d: %s %016llx\n", shmem_my_pe(), kind->name,
                (unsigned long long)episode.name);
    if (kind->on_all) {
        kind->on_all(&episode, thread);
        return;
    }
    if (draw(&episode, 4) == 0 && thread->is_main)
        episode.group = draw_active_set(&episode);
    else
        episode.group = thread->teams[draw(&episode, TEAMS)];
    if (episode.group.size > 0)
        kind->on_group(&episode);
}

static void *run_thread(void *thread)
{
    for (int i = 0; i < THREAD_EPISODES; i++)
        run_episode(thread);
    complete_all(thread);
    return NULL;
}

static struct group copy_of(const struct group *whole)
{
    const shmem_team_config_t config = {.num_contexts = 4};
    shmem_team_t team;
    EXPECT_EQ(shmem_team_split_strided(whole->team, 0, 1, whole->size, &config,
                                       SHMEM_TEAM_NUM_CONTEXTS, &team),
              0);
    return whole_team(team);
}

static void free_pools(const struct thread *thread)
{
    for (size_t i = 0; i < 2; i++) {
        if (thread->pools[i].symmetric != (uint8_t *)globals)
            shmem_free(thread->pools[i].symmetric);
        free(thread->pools[i].private);
    }
}

/* Each thread runs a short program of its own, on its own teams. They share the default context. */
static void run_threads(struct episode *episode, struct thread *parent)
{
    if (!with_threads || !parent->is_main)
        return;
    struct thread threads[THREADS];
    pthread_t ids[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        threads[i] = (struct thread){.random = {random_next(&episode->random)}};
        for (size_t j = 0; j < FIXED_TEAMS; j++) {
            threads[i].teams[j] = copy_of(&parent->teams[j]);
            threads[i].pools[j] = new_pool(NULL, SMALL_SLAB);
        }
        EXPECT_EQ(pthread_create(&ids[i], NULL, run_thread, &threads[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(ids[i], NULL);
        for (size_t j = 0; j < TEAMS; j++)
            destroy_team(&threads[i].teams[j]);
        free_pools(&threads[i]);
    }
}

static bool has_word(char **words, const char *word)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words != NULL;
}

int main(int argc, char **argv)
{
    EXPECT(argc > 1);
    with_threads = has_word(argv, "threads");
    verbose = has_word(argv, "verbose");
    int level;
    EXPECT_EQ(shmem_init_thread(with_threads ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SINGLE, &level),
              0);
    EXPECT_LE(shmem_n_pes(), MOST_PES);

    struct thread thread = {.random = {strtoull(argv[1], NULL, 10)}, .is_main = true};
    const bool large = random_below(&thread.random, 8) == 0 && !has_word(argv, "small");
    thread.teams[0] = whole_team(SHMEM_TEAM_WORLD);
    thread.teams[1] = whole_team(SHMEM_TEAM_SHARED);
    thread.pools[0] = new_pool(globals, SMALL_SLAB);
    thread.pools[1] = new_pool(NULL, large ? LARGE_SLAB : SMALL_SLAB);
    for (int i = FIXED_TEAMS; i < TEAMS; i++) {
        struct episode episode = new_episode(&thread);
        replace_teams(&episode, &thread);
    }
    for (int i = 0; i < EPISODES; i++)
        run_episode(&thread);
    complete_all(&thread);
    empty_heap();
    free_pools(&thread);
    shmem_finalize();
    return 0;
}
