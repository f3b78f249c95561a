/*
 * The C library's code takes two signals each time that it turns from SRAM to other memory. So
 * these common functions stand in front of its own, and give it global addresses for local ones.
 * Any other still works, through sram.c and system_calls.c.
 */
#include "sim/chip/libc.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include "sim/chip/access.h"
#include "sim/chip/seed/seed.h"
#include "sim/chip/sram.h"
#include "sim/chip/twin/twin.h"

/* Which arguments are pointers, whether the result points into the first, and what tools see. */
enum {
    P1 = 1 << 0,
    P2 = 1 << 1,
    INTO_FIRST = 1 << 8,
    FILLS = 1 << 9,   /* the first argument, with as many bytes as the third says */
    COPIES = 1 << 10, /* likewise, from the second */
    MOST_ARGUMENTS = 6
};

/* clang-format off */
#define FUNCTIONS(X) \
    X(memcpy, P1 | P2 | INTO_FIRST | COPIES) X(memmove, P1 | P2 | INTO_FIRST | COPIES) \
    X(mempcpy, P1 | P2 | INTO_FIRST | COPIES) X(memset, P1 | INTO_FIRST | FILLS) \
    X(memchr, P1 | INTO_FIRST) X(memcmp, P1 | P2) \
    X(bcopy, P1 | P2) X(bzero, P1) \
    X(strlen, P1) X(strnlen, P1) X(strcmp, P1 | P2) X(strncmp, P1 | P2) \
    X(strcpy, P1 | P2 | INTO_FIRST) X(strncpy, P1 | P2 | INTO_FIRST) \
    X(stpcpy, P1 | P2 | INTO_FIRST) X(strcat, P1 | P2 | INTO_FIRST) \
    X(strncat, P1 | P2 | INTO_FIRST) X(strchr, P1 | INTO_FIRST) X(strrchr, P1 | INTO_FIRST) \
    X(strstr, P1 | P2 | INTO_FIRST) \
    X(__memcpy_chk, P1 | P2 | INTO_FIRST) X(__memmove_chk, P1 | P2 | INTO_FIRST) \
    X(__memset_chk, P1 | INTO_FIRST) \
    X(fread, P1) X(fwrite, P1) X(puts, P1) X(fputs, P1) \
    X(write, P2) /* by which sim/util/safe_point.c knows that this library has a part in writes */
/* clang-format on */

/* On i386 every argument is words on the stack, and a function ignores those beyond its own. */
typedef uintptr_t any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

void *sim_libc_find(const char *name)
{
    /* RTLD_NEXT would find a function's oldest version, before glibc 2.36. */
    return dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name);
}

static inline void make_reachable(unsigned kinds, uintptr_t words[MOST_ARGUMENTS])
{
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        if (kinds >> i & 1)
            words[i] = sim_libc_reachable(words[i]);
}

static inline uintptr_t forward(any_function *function, unsigned kinds,
                                uintptr_t words[MOST_ARGUMENTS])
{
    const uintptr_t first = words[0];
    make_reachable(kinds, words);
    const uintptr_t result = function(words[0], words[1], words[2], words[3], words[4], words[5]);
    return (kinds & INTO_FIRST) && result ? result - (words[0] - first) : result;
}

static inline void show_to_tools(const char *name, unsigned kinds, uintptr_t to, uintptr_t from,
                                 size_t bytes, const void *site)
{
    if ((kinds & (COPIES | FILLS)) && sim_sram_is_program_code(site)) {
        if (kinds & COPIES)
            sim_twin_check_use(from, bytes, site);
        sim_twin_check_use(to, bytes, site);
    }
    if (sim_seed_is_on && !(kinds & (COPIES | FILLS)) && sim_sram_is_program_code(site)) {
        sim_seed_reach(kinds & P1 ? to : 0);
        sim_seed_reach(kinds & P2 ? from : 0);
    }
    if ((kinds & COPIES) && epimesh_watching)
        sim_access_see_call(name, from, bytes, SIM_USE_LOAD, site);
    if ((kinds & (COPIES | FILLS)) && epimesh_watching)
        sim_access_see_call(name, to, bytes, SIM_USE_STORE, site);
}

/* Another library's constructor may call one of these before ours has run. */
#define DEFINE(name, kinds)                                                                        \
    static any_function *real_##name;                                                              \
    SIM_EXPORTED any_function sim_libc_##name __asm__(#name);                                      \
    uintptr_t sim_libc_##name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e,     \
                              uintptr_t f)                                                         \
    {                                                                                              \
        show_to_tools(#name, kinds, a, b, c, __builtin_return_address(0));                         \
        return forward(real_##name ? real_##name : (any_function *)sim_libc_find(#name), kinds,    \
                       (uintptr_t[]){a, b, c, d, e, f});                                           \
    }
FUNCTIONS(DEFINE)

/* A signal handler could not look them up. */
__attribute__((constructor(101))) static void find_all(void)
{
#define FIND(name, kinds) real_##name = sim_libc_find(#name);
    FUNCTIONS(FIND)
}
