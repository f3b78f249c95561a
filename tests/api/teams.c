/* Seeded splits of splits, against teams kept as plain lists of world PEs. Argument: the seed. */
#include "tests/api/job.h"
#include "tests/random.h"

enum {
    TREES = 25,
    DEPTH = 3
};

struct model {
    shmem_team_t team;
    int size;
    unsigned char members[MOST_PES];
};

static int rank_in(const struct model *model, int pe)
{
    for (int rank = 0; rank < model->size; rank++)
        if (model->members[rank] == pe)
            return rank;
    return -1;
}

static void expect_team(const struct model *model, const struct model *parent)
{
    static int mine, all[MOST_PES];
    const int rank = rank_in(model, me);
    EXPECT_EQ(model->team != SHMEM_TEAM_INVALID, rank >= 0);
    EXPECT_EQ(shmem_team_my_pe(model->team), rank);
    EXPECT_EQ(shmem_team_n_pes(model->team), rank < 0 ? -1 : model->size);
    for (int i = 0; i < parent->size; i++)
        EXPECT_EQ(shmem_team_translate_pe(parent->team, i, model->team),
                  rank < 0 ? -1 : rank_in(model, parent->members[i]));
    if (rank < 0)
        return;

    mine = me;
    shmem_team_sync(model->team);
    shmem_int_fcollect(model->team, all, &mine, 1);
    for (int i = 0; i < model->size; i++) {
        EXPECT_EQ(all[i], model->members[i]);
        EXPECT_EQ(shmem_team_translate_pe(model->team, i, SHMEM_TEAM_WORLD), model->members[i]);
        EXPECT(shmem_team_ptr(model->team, all, i) == shmem_ptr(all, model->members[i]));
    }
}

static void choose(struct model *model, const struct model *parent, int start, int stride)
{
    model->size = 0;
    for (int i = start; i >= 0 && i < parent->size; i += stride)
        model->members[model->size++] = parent->members[i];
}

static void split_strided(const struct model *parent, struct random *random, struct model *child)
{
    const int start = (int)random_below(random, parent->size);
    int stride = random_between(random, 1, 3) * (start < parent->size / 2 ? 1 : -1);
    choose(child, parent, start, stride);
    child->size -= (int)random_below(random, (child->size + 2) / 3);
    if (child->size == 1 && random_below(random, 2))
        stride = 0;

    shmem_team_config_t config = {.num_contexts = random_between(random, 0, 3)}, seen = {-1};
    EXPECT_EQ(shmem_team_split_strided(parent->team, start, stride, child->size, &config,
                                       SHMEM_TEAM_NUM_CONTEXTS, &child->team),
              0);
    expect_team(child, parent);
    if (shmem_team_get_config(child->team, SHMEM_TEAM_NUM_CONTEXTS, &seen) == 0)
        EXPECT_EQ(seen.num_contexts, config.num_contexts);
    else
        EXPECT(child->team == SHMEM_TEAM_INVALID);
}

static void split_2d(const struct model *parent, struct random *random, struct model *kept)
{
    const int width = random_between(random, 1, parent->size + 1), rank = rank_in(parent, me);
    const int keep = (int)random_below(random, 2);
    struct model axes[2];
    choose(&axes[0], parent, rank - rank % width, 1);
    axes[0].size = axes[0].size < width ? axes[0].size : width;
    choose(&axes[1], parent, rank % width, width);
    EXPECT_EQ(
        shmem_team_split_2d(parent->team, width, NULL, 0, &axes[0].team, NULL, 0, &axes[1].team),
        0);
    expect_team(&axes[0], parent);
    expect_team(&axes[1], parent);
    shmem_team_destroy(axes[!keep].team);
    *kept = axes[keep];
}

/* The members of a team share their history, so they draw the same numbers. */
static void descend(const struct model *parent, struct random random, int depth)
{
    struct model child;
    if (depth == 0 || parent->team == SHMEM_TEAM_INVALID)
        return;
    (random_below(&random, 3) ? split_strided : split_2d)(parent, &random, &child);
    descend(&child, random, depth - 1);
    shmem_team_destroy(child.team);
}

int main(int argc, char **argv)
{
    start_job();
    struct random seeds = {argc > 1 ? atoi(argv[1]) : 1};
    struct model world = {SHMEM_TEAM_WORLD, pes, {0}};
    for (int pe = 0; pe < pes; pe++)
        world.members[pe] = pe;
    for (int tree = 0; tree < TREES; tree++)
        descend(&world, (struct random){random_next(&seeds)}, DEPTH);

    shmem_team_t x = SHMEM_TEAM_WORLD, y = x, z = x;
    EXPECT(shmem_team_split_2d(SHMEM_TEAM_INVALID, 1, NULL, 0, &x, NULL, 0, &y) != 0);
    EXPECT(shmem_team_split_strided(SHMEM_TEAM_INVALID, 0, 1, 1, NULL, 0, &z) != 0);
    EXPECT(x == SHMEM_TEAM_INVALID && y == SHMEM_TEAM_INVALID && z == SHMEM_TEAM_INVALID);
    return finish_job();
}
