/* The code that oshcc --race links into a program in place of ThreadSanitizer's library. */
#ifndef SIM_TOOLS_RACE_HOOKS_HOOKS_H
#define SIM_TOOLS_RACE_HOOKS_HOOKS_H

#include <malloc.h>
#include <string.h>

#include "sim/tools/race/link.h"

/* Inlined at every level of optimization, so that RACE_CALLER is in the program. */
#define RACE_INLINE static inline __attribute__((always_inline))
#define RACE_CALLER __builtin_return_address(0)
#define RACE_UNUSED __attribute__((unused))

/* Begins a function that only the compiler's or the linker's own references name. */
#define RACE_HOOK(type, name, ...)                                                                 \
    type name(__VA_ARGS__);                                                                        \
    type name(__VA_ARGS__)

/*
 * Begins the stand-in for a function. The build finds the names for --wrap in these lines. It is
 * not hidden, as the linker takes a shared object's unversioned reference for one to it.
 */
#define RACE_WRAP(type, name, ...)                                                                 \
    type __real_##name(__VA_ARGS__);                                                               \
    __attribute__((visibility("protected"))) RACE_HOOK(type, __wrap_##name, __VA_ARGS__)

/* Among threads, private memory matters too. */
RACE_INLINE bool race_matters(const volatile void *pointer, size_t bytes)
{
    return race_is_watched(&epimesh_race_2, (uintptr_t)pointer, bytes) || epimesh_race_local.recent;
}

RACE_INLINE void race_call(const char *name, const void *pointer, size_t bytes, bool writes)
{
    if (race_matters(pointer, bytes))
        epimesh_race_2.calls->call((uintptr_t)pointer, bytes, writes, RACE_CALLER, name);
}

RACE_INLINE void race_reads(const char *name, const void *pointer, size_t bytes)
{
    race_call(name, pointer, bytes, false);
}

RACE_INLINE void race_writes(const char *name, const void *pointer, size_t bytes)
{
    race_call(name, pointer, bytes, true);
}

/* With the null at its end, if that comes within the limit. */
RACE_INLINE void race_reads_text(const char *name, const char *text, size_t limit)
{
    if (!text || !race_is_watched(&epimesh_race_2, (uintptr_t)text, limit))
        return;
    const size_t length = strnlen(text, limit);
    race_reads(name, text, length + (length < limit));
}

RACE_INLINE void race_frees_bytes(const char *name, void *block, size_t bytes)
{
    if (race_is_watched(&epimesh_race_2, (uintptr_t)block, bytes))
        race_writes(name, block, bytes);
    if (epimesh_race_local.recent)
        race_note_free(&epimesh_race_2);
}

RACE_INLINE void race_frees(const char *name, void *block)
{
    const bool any_lent = epimesh_race_2.watched[RACE_WATCH_BUFFERS].bytes;
    race_frees_bytes(name, block, any_lent ? malloc_usable_size(block) : 0);
}

RACE_INLINE void race_release(const volatile void *pointer, size_t bytes)
{
    if (race_matters(pointer, bytes))
        epimesh_race_2.calls->release((uintptr_t)pointer, bytes, RACE_CALLER);
}

RACE_INLINE void race_acquire(const volatile void *pointer, size_t bytes)
{
    if (race_matters(pointer, bytes))
        epimesh_race_2.calls->acquire((uintptr_t)pointer, bytes, RACE_CALLER);
}

#endif
