/*
 * What the Fortran routines share. Each takes its arguments by reference, with the lengths of
 * strings after them, and calls the C routine by its public name, so that a profiler sees it.
 */
#ifndef FORTRAN_FORTRAN_H
#define FORTRAN_FORTRAN_H

#include "libshmem/api/api.h"
#include "sim/pe/call.h"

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

/* Stores `text` in a Fortran string: cut to its length, or padded with blanks. */
static inline void fortran_assign(char *string, size_t length, const char *text)
{
    for (size_t i = 0; i < length; i++)
        string[i] = *text ? *text++ : ' ';
}

#endif
