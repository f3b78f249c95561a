#include "sim/memory/tree.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "sim/pe/report.h"
#include "sim/segment/segment.h"

struct search {
    const void *key;
    sim_tree_order *order;
    int side; /* 1: the key may be after the item; -1: before it */
    const void *nearest;
};

/* The search passes the nearest items on its way down. */
static int note_nearest(const void *state, const void *item)
{
    struct search *const search = (struct search *)state;
    const int order = search->order(search->key, item);
    if (order * search->side >= 0)
        search->nearest = item;
    return order;
}

static void *nearest(void *const *root, const void *key, sim_tree_order *order, int side)
{
    struct search search = {key, order, side, NULL};
    (void)tfind(&search, root, note_nearest);
    return (void *)search.nearest;
}

void *sim_tree_at_or_before(void *const *root, const void *key, sim_tree_order *order)
{
    return nearest(root, key, order, 1);
}

void *sim_tree_at_or_after(void *const *root, const void *key, sim_tree_order *order)
{
    return nearest(root, key, order, -1);
}

void *sim_tree_add_copy(void **root, const void *item, size_t bytes, sim_tree_order *order)
{
    void *const copy = malloc(bytes);
    if (!copy || !tsearch(memcpy(copy, item, bytes), root, order))
        sim_fail(SIM_EXIT_FAILURE, "out of memory for the symmetric heap's records");
    return copy;
}
