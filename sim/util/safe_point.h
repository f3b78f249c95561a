/*
 * Whether a signal handler may flush the program's streams. A stream hands its buffer to write and
 * then marks it empty, so a flush that comes between the two writes the same bytes twice. Locks do
 * not show that moment: C++ has none, and C's are recursive. So this judges by where the thread
 * was interrupted, and if that is unsafe, the thread runs on and is interrupted again.
 */
#ifndef SIM_UTIL_SAFE_POINT_H
#define SIM_UTIL_SAFE_POINT_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "sim/util/attributes.h"

/* Null unless the program has that language's library. */
extern void *sim_cxx_flush(void *stream) __asm__("_ZNSo5flushEv") SIM_IF_LINKED;
extern void sim_fortran_flush(const int32_t *unit) __asm__("_gfortran_flush_i4") SIM_IF_LINKED;

enum sim_safety {
    SIM_SAFE_NOW,
    SIM_SAFE_LATER, /* look again after `wait_us` */
    SIM_SAFE_NEVER, /* it has done nothing but write for a long while */
};

/* What earlier looks at one thread have found. It starts as zero. */
struct sim_looks {
    uintptr_t registers;
    uint32_t count, wait_us;
    uint32_t since_call, in_handler; /* how many in a row */
};

enum sim_safety sim_safe_point_look(struct sim_looks *looks, const ucontext_t *context);

/* Whether the thread was waiting for a mutex, or on some other futex. */
bool sim_interrupted_in_futex(const ucontext_t *context);

#endif
