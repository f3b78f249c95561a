/* What shmemx.h adds to core.h for a board's programs. */
#ifndef LIBSHMEM_PORTABLE_EXTENSIONS_H
#define LIBSHMEM_PORTABLE_EXTENSIONS_H

#include "libshmem/portable/osh.h"

/* The mesh. What does not exist is -1. */
enum {
    OSH_NORTH,
    OSH_EAST,
    OSH_SOUTH,
    OSH_WEST,
    OSH_WRAP /* a flag */
};
struct osh_place {
    int row, col;
};
struct osh_place osh_mesh_shape(void);
struct osh_place osh_place_of(int pe);
int osh_pe_at(struct osh_place place);
int osh_neighbor(int pe, int direction);

/* Locks that are one PE's copy of a variable. osh_test_lock_on returns 0 if it took the lock. */
void osh_set_lock_on(volatile void *lock, int pe);
int osh_test_lock_on(volatile void *lock, int pe);
void osh_clear_lock_on(volatile void *lock, int pe);

/* The heap's break. osh_move_break returns the old one, or null if there is no room. */
bool osh_set_break(const void *address);
void *osh_move_break(ptrdiff_t increment);

/* A copy between any two addresses that the caller can load from and store to. */
void osh_move(void *dest, const void *source, size_t count, size_t size);

#endif
