/* What shmemx.h adds to core.h for a board's programs. */
#ifndef CORE_EXTENSIONS_H
#define CORE_EXTENSIONS_H

#include "libshmem/core/core.h"

/* The mesh. What does not exist is -1. */
enum {
    CORE_NORTH,
    CORE_EAST,
    CORE_SOUTH,
    CORE_WEST,
    CORE_WRAP /* a flag */
};
struct core_place {
    int row, col;
};
struct core_place core_mesh_shape(void);
struct core_place core_place_of(int pe);
int core_pe_at(struct core_place place);
int core_neighbor(int pe, int direction);

/* Locks that are one PE's copy of a variable. core_test_lock_on returns 0 if it took the lock. */
void core_set_lock_on(volatile void *lock, int pe);
int core_test_lock_on(volatile void *lock, int pe);
void core_clear_lock_on(volatile void *lock, int pe);

/* The heap's break. core_move_break returns the old one, or null if there is no room. */
bool core_set_break(const void *address);
void *core_move_break(ptrdiff_t increment);

/* A copy between any two addresses that the caller can load from and store to. */
void core_move(void *dest, const void *source, size_t count, size_t size);

#endif
