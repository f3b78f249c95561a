/*
 * For a core. Built with -DFAULT=N, it exits with:
 *
 *   0  0, after using most of its stack
 *   1  132, for a misaligned store
 *   2  139, for a recursion that overflows the stack
 *   3  139 if built with -finstrument-functions, for a frame that leaps over the stack's guard
 */
#include <shmem.h>

#ifndef FAULT
#define FAULT 0
#endif

static int aligned[2];
static volatile int offset = FAULT == 1;

__attribute__((noinline)) static int descend(int depth)
{
    volatile int frame[8] = {depth};
    return depth ? descend(depth - 1) + frame[1] : 0;
}

__attribute__((noinline)) static int leap(void)
{
    volatile char frame[FAULT == 3 ? 4000 : 1000];
    frame[0] = 0;
    return frame[0];
}

int main(void)
{
    shmem_init(); /* without a symmetric heap, the stack has all that is free */
    *(volatile int *)((char *)aligned + offset) = 1;
    return descend(FAULT == 2 ? 100 : 30) + leap();
}
