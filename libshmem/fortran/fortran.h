/*
 * What the Fortran routines share. Each takes its arguments by reference, with the lengths of
 * strings after them, and calls the C routine by its public name, so that a profiler sees it.
 */
#ifndef FORTRAN_FORTRAN_H
#define FORTRAN_FORTRAN_H

#include "libshmem/api/api.h"
#include "sim/pe/call.h"
#include "sim/util/atomic.h"

/* The expander follows each FORTRAN definition with its FORTRAN_SPELLINGs. */
#define FORTRAN API
#define FORTRAN_SPELLING(defined, name)                                                            \
    API __typeof__(defined)(name) __attribute__((alias(#defined)))

/* Their callers are not C, so they have no prototypes. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

/* Until the routine returns, reports give its name and its caller in place of the C routine's. */
#define FORTRAN_ENTER(routine)                                                                     \
    const void *const fortran_outer __attribute__((cleanup(fortran_leave), unused)) =              \
        fortran_enter(routine, __builtin_return_address(0))

static inline const void *fortran_enter(const char *routine, const void *site)
{
    const void *outer = sim_call.outer_site;
    sim_call.outer_routine = routine;
    sim_call.outer_site = site;
    return outer;
}

static inline void fortran_leave(const void *const *outer)
{
    sim_call.outer_site = *outer;
}

/*
 * shmem.fh cannot declare shmem_my_pe, as programs do so themselves. One that forgets has a REAL
 * function, and looks for the result in a floating-point register. So this is returned in both
 * kinds. The register's low half is the REAL; as a REAL*8, that makes it too large by under 1e-6.
 */
static inline double fortran_real_of(int value)
{
    union {
        double whole;
        float halves[2];
    } real = {value};
    real.halves[0] = (float)value;
    return real.whole;
}

#ifdef __x86_64__
typedef struct {
    int64_t in_rax;
    double in_xmm0;
} fortran_number;
#else
typedef int fortran_number;
#endif

SIM_INLINE fortran_number fortran_number_of(int value)
{
#ifdef __x86_64__
    return (fortran_number){value, fortran_real_of(value)};
#else
#if defined __aarch64__ || defined __ARM_PCS_VFP
    register double real __asm__("d0") = fortran_real_of(value);
    __asm__ volatile("" : : "w"(real));
#endif
    return value;
#endif
}

/* Stores `text` in a Fortran string: cut to its length, or padded with blanks. */
static inline void fortran_assign(char *string, size_t length, const char *text)
{
    for (size_t i = 0; i < length; i++)
        string[i] = *text ? *text++ : ' ';
}

#endif
