#include "libshmem/heap/extents.h"

#include <search.h>
#include <stdlib.h>

#include "sim/memory/tree.h"
#include "sim/util/size.h"

static int compare(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int by_offset(const void *a, const void *b)
{
    return compare(((const struct sim_extent *)a)->offset, ((const struct sim_extent *)b)->offset);
}

static int by_size(const void *a, const void *b)
{
    const int order =
        compare(((const struct sim_extent *)a)->bytes, ((const struct sim_extent *)b)->bytes);
    return order ? order : by_offset(a, b);
}

static void add(struct sim_extents *extents, struct sim_extent extent)
{
    if (extent.bytes == 0)
        return;
    sim_tree_add_copy(&extents->by_offset, &extent, sizeof extent, by_offset);
    sim_tree_add_copy(&extents->by_size, &extent, sizeof extent, by_size);
}

static void remove_from(void **root, const struct sim_extent *extent, sim_tree_order *order)
{
    void *const copy = sim_tree_at_or_before(root, extent, order);
    tdelete(extent, root, order);
    free(copy);
}

static struct sim_extent remove_extent(struct sim_extents *extents, struct sim_extent extent)
{
    remove_from(&extents->by_offset, &extent, by_offset);
    remove_from(&extents->by_size, &extent, by_size);
    return extent;
}

void sim_extents_give(struct sim_extents *extents, size_t offset, size_t bytes)
{
    struct sim_extent joined = {offset, bytes};
    const struct sim_extent *const after =
        sim_tree_at_or_after(&extents->by_offset, &joined, by_offset);
    if (after && after->offset == offset + bytes)
        joined.bytes += remove_extent(extents, *after).bytes;
    const struct sim_extent *const before =
        sim_tree_at_or_before(&extents->by_offset, &joined, by_offset);
    if (before && before->offset + before->bytes == offset) {
        const struct sim_extent removed = remove_extent(extents, *before);
        joined = (struct sim_extent){removed.offset, removed.bytes + joined.bytes};
    }
    struct sim_extent *const top = &extents->top;
    if (joined.offset + joined.bytes < top->offset)
        add(extents, joined);
    else
        *top = (struct sim_extent){size_min(joined.offset, top->offset), joined.bytes + top->bytes};
}

bool sim_extents_take_at(struct sim_extents *extents, size_t offset, size_t bytes)
{
    const struct sim_extent top = extents->top;
    if (offset >= top.offset) {
        if (!size_fits(offset - top.offset, bytes, top.bytes))
            return false;
        add(extents, (struct sim_extent){top.offset, offset - top.offset});
        extents->top =
            (struct sim_extent){offset + bytes, top.offset + top.bytes - (offset + bytes)};
        return true;
    }
    const struct sim_extent *const found =
        sim_tree_at_or_before(&extents->by_offset, &(struct sim_extent){offset, 0}, by_offset);
    if (!found || !size_fits(offset - found->offset, bytes, found->bytes))
        return false;
    const struct sim_extent whole = remove_extent(extents, *found);
    add(extents, (struct sim_extent){whole.offset, offset - whole.offset});
    add(extents,
        (struct sim_extent){offset + bytes, whole.offset + whole.bytes - (offset + bytes)});
    return true;
}

static bool take_smallest_of(struct sim_extents *extents, size_t least, size_t alignment,
                             size_t bytes, size_t *offset)
{
    const struct sim_extent *const fit =
        sim_tree_at_or_after(&extents->by_size, &(struct sim_extent){0, least}, by_size);
    if (!fit)
        return false;
    *offset = size_round_up(fit->offset, alignment);
    return sim_extents_take_at(extents, *offset, bytes);
}

/* If the best fit is too short once aligned, one that is `alignment` longer is not. */
bool sim_extents_take(struct sim_extents *extents, size_t alignment, size_t bytes, size_t *offset)
{
    if (take_smallest_of(extents, bytes, alignment, bytes, offset) ||
        take_smallest_of(extents, size_add(bytes, alignment), alignment, bytes, offset))
        return true;
    *offset = size_round_up(extents->top.offset, alignment);
    return sim_extents_take_at(extents, *offset, bytes);
}

void sim_extents_clear(struct sim_extents *extents)
{
    tdestroy(extents->by_offset, free);
    tdestroy(extents->by_size, free);
    *extents = (struct sim_extents){0};
}
