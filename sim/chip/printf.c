/*
 * As in libc.c, the functions that print to a file get their format and their strings by global
 * addresses. Under --seed, none of these may overtake the program's own stores to a string.
 */
#include <printf.h>
#include <stdarg.h>
#include <stdio.h>

#include "sim/chip/libc.h"
#include "sim/chip/seed/seed.h"

enum {
    MOST_ARGUMENTS = 64
};

static size_t bytes_of_argument(int type)
{
    if ((type & ~PA_FLAG_MASK) == PA_DOUBLE)
        return type & PA_FLAG_LONG_DOUBLE ? sizeof(long double) : sizeof(double);
    return type == (PA_INT | PA_FLAG_LONG_LONG) ? sizeof(long long) : sizeof(int);
}

/* On i386 a va_list points at the arguments, which the called function may change. */
static const char *make_reachable(const char *format, va_list arguments)
{
    if (!format)
        return NULL;
    format = (const char *)sim_libc_reachable((uintptr_t)format);
    int types[MOST_ARGUMENTS] = {0};
    const size_t count = parse_printf_format(format, MOST_ARGUMENTS, types);
    for (size_t i = 0; i < count && i < MOST_ARGUMENTS; i++) {
        uintptr_t *const word = (void *)arguments;
        if (types[i] == PA_STRING && sim_seed_is_on)
            sim_seed_reach(*word);
        if (types[i] == PA_STRING)
            *word = sim_libc_reachable(*word);
        arguments += bytes_of_argument(types[i]);
    }
    return format;
}

/* With a flag of 0 these are vfprintf and vdprintf; _FORTIFY_SOURCE passes another. */
typedef int stream_printer(FILE *stream, int flag, const char *format, va_list arguments);
typedef int descriptor_printer(int fd, int flag, const char *format, va_list arguments);
typedef int buffer_printer(char *buffer, const char *format, va_list arguments);
typedef int bounded_printer(char *buffer, size_t room, const char *format, va_list arguments);
static stream_printer *real_stream_printer;
static descriptor_printer *real_descriptor_printer;
static buffer_printer *real_buffer_printer;
static bounded_printer *real_bounded_printer;

__attribute__((constructor(101))) static void find_printers(void)
{
    real_stream_printer = sim_libc_find("__vfprintf_chk");
    real_descriptor_printer = sim_libc_find("__vdprintf_chk");
    real_buffer_printer = sim_libc_find("vsprintf");
    real_bounded_printer = sim_libc_find("vsnprintf");
}

static int to_stream(FILE *stream, int flag, const char *format, va_list arguments)
{
    if (!real_stream_printer)
        find_printers();
    return real_stream_printer(stream, flag, make_reachable(format, arguments), arguments);
}

static int to_descriptor(int fd, int flag, const char *format, va_list arguments)
{
    if (!real_descriptor_printer)
        find_printers();
    return real_descriptor_printer(fd, flag, make_reachable(format, arguments), arguments);
}

static int to_buffer(char *buffer, size_t room, const char *format, va_list arguments)
{
    if (!real_bounded_printer)
        find_printers();
    if (sim_seed_is_on) {
        sim_seed_reach((uintptr_t)buffer);
        format = make_reachable(format, arguments);
    }
    return room == SIZE_MAX ? real_buffer_printer(buffer, format, arguments)
                            : real_bounded_printer(buffer, room, format, arguments);
}

/* Defines a function and its form with a va_list. The parameters end with the format. */
#define DEFINE(name, v_name, printer, target, flag, ...)                                           \
    SIM_EXPORTED int sim_libc_##v_name(__VA_ARGS__, va_list arguments) __asm__(#v_name);           \
    SIM_EXPORTED int sim_libc_##name(__VA_ARGS__, ...) __asm__(#name);                             \
    int sim_libc_##v_name(__VA_ARGS__, va_list arguments)                                          \
    {                                                                                              \
        return printer(target, flag, format, arguments);                                           \
    }                                                                                              \
    int sim_libc_##name(__VA_ARGS__, ...)                                                          \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        const int result = printer(target, flag, format, arguments);                               \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }

DEFINE(printf, vprintf, to_stream, stdout, 0, const char *format)
DEFINE(fprintf, vfprintf, to_stream, stream, 0, FILE *stream, const char *format)
DEFINE(dprintf, vdprintf, to_descriptor, fd, 0, int fd, const char *format)
DEFINE(sprintf, vsprintf, to_buffer, buffer, SIZE_MAX, char *buffer, const char *format)
DEFINE(snprintf, vsnprintf, to_buffer, buffer, room, char *buffer, size_t room, const char *format)
DEFINE(__printf_chk, __vprintf_chk, to_stream, stdout, flag, int flag, const char *format)
DEFINE(__fprintf_chk, __vfprintf_chk, to_stream, stream, flag, FILE *stream, int flag,
       const char *format)
DEFINE(__dprintf_chk, __vdprintf_chk, to_descriptor, fd, flag, int fd, int flag, const char *format)
