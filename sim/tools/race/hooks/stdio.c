/* Input and output that read or write the program's memory. */
#include <stdarg.h>
#include <stdio.h>

#include "sim/tools/race/hooks/hooks.h"

#ifdef __GLIBC__
#include <printf.h>

enum {
    MOST_ARGUMENTS = 32
};

/* Returns the next argument if it is a string. */
static const char *take_argument(int type, va_list *arguments)
{
    const int base = type & ~PA_FLAG_MASK;
    // NOLINTBEGIN(bugprone-branch-clone): the types differ
    if (type == PA_STRING)
        return va_arg(*arguments, const char *);
    if (type & PA_FLAG_PTR || base == PA_POINTER || base == PA_WSTRING)
        (void)va_arg(*arguments, void *);
    else if (base == PA_DOUBLE && type & PA_FLAG_LONG_DOUBLE)
        (void)va_arg(*arguments, long double);
    else if (base == PA_DOUBLE)
        (void)va_arg(*arguments, double);
    else if (type & (PA_FLAG_LONG | PA_FLAG_LONG_LONG))
        (void)va_arg(*arguments, long long);
    else
        (void)va_arg(*arguments, int);
    // NOLINTEND(bugprone-branch-clone)
    return NULL;
}

/* A precision may end a string before its null. */
static bool limits_a_string(const char *format)
{
    for (const char *point = strchr(format, '.'); point; point = strchr(point + 1, '.'))
        if (point[1 + strspn(point + 1, "0123456789*$")] == 's')
            return true;
    return false;
}

RACE_INLINE void reads_strings(const char *name, const char *format, va_list *arguments)
{
    int types[MOST_ARGUMENTS] = {0};
    const size_t count = parse_printf_format(format, MOST_ARGUMENTS, types);
    const size_t limit = limits_a_string(format) ? 0 : SIZE_MAX;
    for (size_t i = 0; i < count && i < MOST_ARGUMENTS; i++)
        race_reads_text(name, take_argument(types[i], arguments), limit);
}
#else
#define reads_strings(name, format, arguments) ((void)0) /* no parse_printf_format */
#endif

RACE_WRAP(int, printf, const char *format, ...)
{
    va_list arguments, copy;
    va_start(arguments, format);
    va_copy(copy, arguments);
    reads_strings("printf", format, &copy);
    const int length = vfprintf(stdout, format, arguments);
    va_end(copy);
    va_end(arguments);
    return length;
}

RACE_WRAP(int, fprintf, FILE *stream, const char *format, ...)
{
    va_list arguments, copy;
    va_start(arguments, format);
    va_copy(copy, arguments);
    reads_strings("fprintf", format, &copy);
    const int length = vfprintf(stream, format, arguments);
    va_end(copy);
    va_end(arguments);
    return length;
}

RACE_WRAP(int, snprintf, char *to, size_t bytes, const char *format, ...)
{
    va_list arguments, copy;
    va_start(arguments, format);
    va_copy(copy, arguments);
    reads_strings("snprintf", format, &copy);
    const int length = vsnprintf(to, bytes, format, arguments);
    va_end(copy);
    va_end(arguments);
    if (length >= 0)
        race_writes("snprintf", to, (size_t)length < bytes ? (size_t)length + 1 : bytes);
    return length;
}

RACE_WRAP(int, sprintf, char *to, const char *format, ...)
{
    va_list arguments, copy;
    va_start(arguments, format);
    va_copy(copy, arguments);
    reads_strings("sprintf", format, &copy);
    const int length = vsprintf(to, format, arguments);
    va_end(copy);
    va_end(arguments);
    if (length >= 0)
        race_writes("sprintf", to, (size_t)length + 1);
    return length;
}

RACE_WRAP(int, puts, const char *text)
{
    race_reads_text("puts", text, SIZE_MAX);
    return __real_puts(text);
}

RACE_WRAP(int, fputs, const char *text, FILE *stream)
{
    race_reads_text("fputs", text, SIZE_MAX);
    return __real_fputs(text, stream);
}

RACE_WRAP(size_t, fread, void *to, size_t size, size_t count, FILE *stream)
{
    const size_t done = __real_fread(to, size, count, stream);
    race_writes("fread", to, done * size);
    return done;
}

RACE_WRAP(size_t, fwrite, const void *from, size_t size, size_t count, FILE *stream)
{
    const size_t done = __real_fwrite(from, size, count, stream);
    race_reads("fwrite", from, done * size);
    return done;
}
