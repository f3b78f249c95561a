/*
 * The windows are laid out before main. A program that then asks for a larger heap with setenv gets
 * new ones in shmem_init, while the heap is still empty, and its globals move there.
 */
#ifndef SIM_MEMORY_HEAP_GROWTH_H
#define SIM_MEMORY_HEAP_GROWTH_H

#include <stdbool.h>

/* Before the barrier of shmem_init: tells the other PEs what this one's environment asks for. */
void sim_heap_ask(void);

/* After it. Returns whether the heap has grown, which is the same on every PE. */
bool sim_heap_grow(void (*barrier)(void));

#endif
