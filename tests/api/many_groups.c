/*
 * Short broadcasts on more teams at once than there are bounce buffers. Each thread goes round its
 * own teams, so the entries of the barrier pool keep changing hands, and only some have a buffer.
 */
#include "tests/api/job.h"
#include "tests/threads.h"

enum {
    THREADS = 160,
    TEAMS_EACH = 4,
    ROUNDS = 300
};

static struct lane {
    shmem_team_t teams[TEAMS_EACH];
    long source, dest;
} lanes[THREADS];

static void *broadcast_rounds(void *argument)
{
    struct lane *const lane = argument;
    for (int round = 0; round < ROUNDS; round++) {
        const int root = round % pes;
        const long sent = (lane - lanes + 1) * ROUNDS + round;
        lane->source = me == root ? sent : -1;
        shmem_long_broadcast(lane->teams[round % TEAMS_EACH], &lane->dest, &lane->source, 1, root);
        EXPECT_EQ(lane->dest, sent);
    }
    return NULL;
}

int main(void)
{
    start_threaded_job();
    for (int i = 0; i < THREADS; i++)
        for (int team = 0; team < TEAMS_EACH; team++)
            EXPECT(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes, NULL, 0,
                                            &lanes[i].teams[team]) == 0);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        threads[i] = start_thread(broadcast_rounds, &lanes[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return finish_job();
}
