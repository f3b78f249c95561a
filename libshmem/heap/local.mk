# The allocators: one for the wide map, and a compact one that the chip and the exact map share.
heap_wide_sources = libshmem/heap/extents.c libshmem/heap/extents.h libshmem/heap/wide.c
heap_arena_sources = libshmem/heap/arena.c libshmem/heap/arena.h
