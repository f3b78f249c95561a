/* Nearest-key searches on the C library's tsearch trees, which have only exact ones. */
#ifndef SIM_MEMORY_TREE_H
#define SIM_MEMORY_TREE_H

#include <stddef.h>

typedef int sim_tree_order(const void *a, const void *b);

/* The last item that is not after `key`, or the first that is not before it; or null. */
void *sim_tree_at_or_before(void *const *root, const void *key, sim_tree_order *order);
void *sim_tree_at_or_after(void *const *root, const void *key, sim_tree_order *order);

/* Adds a copy of the item, to be freed by the caller, and returns it. Ends the job on failure. */
void *sim_tree_add_copy(void **root, const void *item, size_t bytes, sim_tree_order *order);

#endif
