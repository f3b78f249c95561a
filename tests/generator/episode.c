/* An episode's choices, memory and data. */
#include "tests/generator/generator.h"

int draw(struct episode *episode, int limit)
{
    return (int)random_below(&episode->random, (uint32_t)limit);
}

size_t draw_count(struct episode *episode, size_t most)
{
    const size_t limit = most > 4 && draw(episode, 2) ? 4 : most;
    return (size_t)draw(episode, (int)limit + 1);
}

void *take(struct region *region, size_t bytes)
{
    uint8_t *const taken = region->next;
    const size_t rounded = (bytes + 7) / 8 * 8;
    EXPECT_LE(rounded, region->end - taken);
    region->next += rounded;
    return taken;
}

void *take_local(struct episode *episode, size_t bytes)
{
    return take(draw(episode, 2) ? &episode->symmetric : &episode->private, bytes);
}

size_t room(const struct episode *episode)
{
    return (size_t)(episode->symmetric.end - episode->symmetric.next);
}

uint64_t datum(const struct episode *episode, int rank, size_t index)
{
    return random_next(&(struct random){episode->name + ((uint64_t)rank << 32) + index});
}
