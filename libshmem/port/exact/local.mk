# What the simulator's port takes from the chip's, for the exact map.
port_exact_sources = $(heap_arena_sources) libshmem/port/exact/chip_malloc.c \
	libshmem/port/exact/heap.c libshmem/port/exact/port_types.h
EXTRA_DIST += libshmem/port/exact/.lint-flags
