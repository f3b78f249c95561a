/* The C library's functions that read or write the program's memory, where the compiler cannot see.
 */
#include "sim/tools/race/hooks/hooks.h"
#include "sim/util/size.h"

RACE_INLINE void copies(const char *name, void *to, const void *from, size_t bytes)
{
    race_reads(name, from, bytes);
    race_writes(name, to, bytes);
}

/* A comparison depends on nothing after the first difference. */
RACE_INLINE void compares(const char *name, const char *a, const char *b, size_t limit)
{
    if (!race_is_watched(&epimesh_race_2, (uintptr_t)a, limit) &&
        !race_is_watched(&epimesh_race_2, (uintptr_t)b, limit))
        return;
    size_t alike = 0;
    while (alike < limit && a[alike] == b[alike] && a[alike] != '\0')
        alike++;
    race_reads(name, a, alike + (alike < limit));
    race_reads(name, b, alike + (alike < limit));
}

RACE_WRAP(void *, memcpy, void *to, const void *from, size_t bytes)
{
    copies("memcpy", to, from, bytes);
    return __real_memcpy(to, from, bytes);
}

RACE_WRAP(void *, memmove, void *to, const void *from, size_t bytes)
{
    copies("memmove", to, from, bytes);
    return __real_memmove(to, from, bytes);
}

RACE_WRAP(void *, mempcpy, void *to, const void *from, size_t bytes)
{
    copies("mempcpy", to, from, bytes);
    return __real_mempcpy(to, from, bytes);
}

RACE_WRAP(void, bcopy, const void *from, void *to, size_t bytes)
{
    copies("bcopy", to, from, bytes);
    __real_bcopy(from, to, bytes);
}

RACE_WRAP(void *, memset, void *to, int value, size_t bytes)
{
    race_writes("memset", to, bytes);
    return __real_memset(to, value, bytes);
}

RACE_WRAP(void, bzero, void *to, size_t bytes)
{
    race_writes("bzero", to, bytes);
    __real_bzero(to, bytes);
}

/* Later versions of clang call these instead. */
void *__tsan_memcpy(void *to, const void *from, size_t bytes)
    __attribute__((alias("__wrap_memcpy")));
void *__tsan_memmove(void *to, const void *from, size_t bytes)
    __attribute__((alias("__wrap_memmove")));
void *__tsan_memset(void *to, int value, size_t bytes) __attribute__((alias("__wrap_memset")));

RACE_WRAP(int, memcmp, const void *a, const void *b, size_t bytes)
{
    race_reads("memcmp", a, bytes);
    race_reads("memcmp", b, bytes);
    return __real_memcmp(a, b, bytes);
}

RACE_WRAP(void *, memchr, const void *from, int value, size_t bytes)
{
    char *const found = __real_memchr(from, value, bytes);
    race_reads("memchr", from, found ? (size_t)(found - (const char *)from) + 1 : bytes);
    return found;
}

RACE_WRAP(size_t, strlen, const char *text)
{
    const size_t length = __real_strlen(text);
    race_reads("strlen", text, length + 1);
    return length;
}

RACE_WRAP(char *, strcpy, char *to, const char *from)
{
    copies("strcpy", to, from, __real_strlen(from) + 1);
    return __real_strcpy(to, from);
}

RACE_WRAP(char *, strncpy, char *to, const char *from, size_t bytes)
{
    race_reads_text("strncpy", from, bytes);
    race_writes("strncpy", to, bytes);
    return __real_strncpy(to, from, bytes);
}

RACE_WRAP(char *, strcat, char *to, const char *from)
{
    const size_t length = __real_strlen(to);
    race_reads("strcat", to, length);
    copies("strcat", to + length, from, __real_strlen(from) + 1);
    return __real_strcat(to, from);
}

RACE_WRAP(int, strcmp, const char *a, const char *b)
{
    compares("strcmp", a, b, SIZE_MAX);
    return __real_strcmp(a, b);
}

RACE_WRAP(int, strncmp, const char *a, const char *b, size_t limit)
{
    compares("strncmp", a, b, limit);
    return __real_strncmp(a, b, limit);
}

RACE_WRAP(void, qsort, void *base, size_t count, size_t size,
          int (*compare)(const void *, const void *))
{
    race_writes("qsort", base, count > 1 ? size_multiply(count, size) : 0);
    __real_qsort(base, count, size, compare);
}

RACE_WRAP(void, free, void *block)
{
    race_frees("free", block);
    __real_free(block);
}

RACE_WRAP(int, munmap, void *pages, size_t bytes)
{
    race_frees_bytes("munmap", pages, 0);
    return __real_munmap(pages, bytes);
}

RACE_WRAP(void *, realloc, void *block, size_t bytes)
{
    race_frees("realloc", block);
    return __real_realloc(block, bytes);
}
