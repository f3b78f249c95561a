/* Teams, active sets and contexts. Members are worked out here, and compared with the library's. */
#include "tests/generator/generator.h"

static const shmem_team_config_t config = {.num_contexts = 4};

void sync_group(const struct group *group)
{
    if (group->psync)
        shmem_sync(group->pes[0], group->log_stride, group->size, group->psync);
    else
        EXPECT_EQ(shmem_team_sync(group->team), 0);
}

static struct group subset(const struct group *parent, int start, int stride, int size)
{
    struct group group = {.team = SHMEM_TEAM_INVALID};
    for (int rank = 0; rank < size; rank++) {
        group.pes[rank] = parent->pes[start + rank * stride];
        if (group.pes[rank] == shmem_my_pe()) {
            group.rank = rank;
            group.size = size;
        }
    }
    return group;
}

static struct group with_team(struct group group, shmem_team_t team)
{
    EXPECT_EQ(team != SHMEM_TEAM_INVALID, group.size > 0);
    if (group.size == 0)
        return group;
    group.team = team;
    EXPECT_EQ(shmem_team_my_pe(team), group.rank);
    EXPECT_EQ(shmem_team_n_pes(team), group.size);
    for (int rank = 0; rank < group.size; rank++)
        EXPECT_EQ(shmem_team_translate_pe(team, rank, SHMEM_TEAM_WORLD), group.pes[rank]);
    EXPECT_EQ(shmem_team_create_ctx(team, 0, &group.ctx), 0);
    return group;
}

static struct group world(void)
{
    struct group group = {.rank = shmem_my_pe(), .size = shmem_n_pes()};
    for (int pe = 0; pe < group.size; pe++)
        group.pes[pe] = pe;
    return group;
}

struct group whole_team(shmem_team_t team)
{
    return with_team(world(), team);
}

/* Half of the time, all that fit. */
static int draw_size(struct episode *episode, int most)
{
    return draw(episode, 2) ? most : 1 + draw(episode, most);
}

struct group draw_active_set(struct episode *episode)
{
    const struct group all = world();
    const int start = draw(episode, (all.size + 1) / 2), log_stride = draw(episode, 5) / 2;
    const int size = draw_size(episode, ((all.size - 1 - start) >> log_stride) + 1);
    struct group group = subset(&all, start, 1 << log_stride, size);
    group.log_stride = log_stride;
    group.psync = take(&episode->symmetric, SHMEM_SYNC_SIZE * sizeof(long));
    return group;
}

static struct group split_strided(struct episode *episode)
{
    const struct group *const parent = &episode->group;
    const int skipped = draw(episode, (parent->size + 1) / 2), step = 1 + draw(episode, 5) / 2;
    const int size = draw_size(episode, (parent->size - 1 - skipped) / step + 1);
    const bool backwards = draw(episode, 3) == 0;
    const int start = backwards ? parent->size - 1 - skipped : skipped;
    const int stride = backwards ? -step : step;
    shmem_team_t team;
    EXPECT_EQ(shmem_team_split_strided(parent->team, start, stride, size, &config,
                                       SHMEM_TEAM_NUM_CONTEXTS, &team),
              0);
    return with_team(subset(parent, start, stride, size), team);
}

void split_team(struct episode *episode, struct group *first, struct group *second)
{
    const struct group *const parent = &episode->group;
    if (draw(episode, 2)) {
        *first = split_strided(episode);
        *second = split_strided(episode);
        return;
    }
    const int width = 1 + draw(episode, parent->size), x = parent->rank % width;
    const int row_start = parent->rank - x, left = parent->size - row_start;
    shmem_team_t row, column;
    EXPECT_EQ(shmem_team_split_2d(parent->team, width, &config, SHMEM_TEAM_NUM_CONTEXTS, &row,
                                  &config, SHMEM_TEAM_NUM_CONTEXTS, &column),
              0);
    *first = with_team(subset(parent, row_start, 1, left < width ? left : width), row);
    *second = with_team(subset(parent, x, width, (parent->size - x + width - 1) / width), column);
}

void destroy_team(struct group *group)
{
    shmem_team_destroy(group->team);
    *group = (struct group){.team = SHMEM_TEAM_INVALID};
}

struct channel open_channel(struct episode *episode, bool orders_stores)
{
    static const long options[] = {0, SHMEM_CTX_SERIALIZED, SHMEM_CTX_PRIVATE, SHMEM_CTX_NOSTORE};
    const struct group *const group = &episode->group;
    const long option = options[draw(episode, orders_stores ? 3 : 4)];
    const bool of_team = draw(episode, 2) && !group->psync;
    struct channel channel = {of_team ? group->ctx : SHMEM_CTX_DEFAULT, draw(episode, 3) == 0, {0}};
    if (channel.temporary && of_team)
        EXPECT_EQ(shmem_team_create_ctx(group->team, option, &channel.ctx), 0);
    else if (channel.temporary)
        EXPECT_EQ(shmem_ctx_create(option, &channel.ctx), 0);
    for (int rank = 0; rank < group->size; rank++)
        channel.pes[rank] = of_team ? rank : group->pes[rank];
    return channel;
}

void close_channel(const struct channel *channel)
{
    if (channel->temporary)
        shmem_ctx_destroy(channel->ctx);
}

void settle(struct episode *episode, const struct channel *channel)
{
    const struct group *const group = &episode->group;
    if (group->psync && channel->ctx == SHMEM_CTX_DEFAULT) {
        shmem_barrier(group->pes[0], group->log_stride, group->size, group->psync);
        return;
    }
    if (channel->temporary)
        shmem_ctx_destroy(channel->ctx);
    else if (draw(episode, 2))
        shmem_ctx_quiet(channel->ctx);
    else
        ON(channel, pe_quiet, channel->pes, (size_t)group->size);
    sync_group(group);
}
