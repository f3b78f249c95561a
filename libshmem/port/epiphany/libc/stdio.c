/*
 * Standard output and error, sent to the host, and printing to strings. These take the place of
 * newlib's, whose printf alone is larger than a core's memory. Nothing is buffered on the core.
 */
#include <host_stdio.h>
#include <limits.h>
#include <stdio.h>

#include "libshmem/port/epiphany/chip.h"
#include "libshmem/port/epiphany/libc/format.h"

/* A program may bring its own version of any one of them. */
#define REPLACEABLE __attribute__((weak))

struct stream_sink {
    struct format_sink sink;
    enum mailbox_stream stream;
};

struct string_sink {
    struct format_sink sink;
    char *text;
    size_t size;
};

static void put_to_stream(const struct format_sink *sink, char character)
{
    chip_write(((const struct stream_sink *)sink)->stream, character);
}

static void put_to_string(const struct format_sink *sink, char character)
{
    const struct string_sink *string = (const struct string_sink *)sink;
    if (sink->count < string->size)
        string->text[sink->count] = character;
}

static int print(enum mailbox_stream stream, const char *format, va_list arguments)
{
    struct stream_sink out = {{put_to_stream, 0}, stream};
    return chip_format(&out.sink, format, arguments);
}

static void write_text(enum mailbox_stream stream, const char *text)
{
    while (*text)
        chip_write(stream, *text++);
}

/* Naming `stderr` links a kilobyte of newlib's state, so only routines that take a FILE do. */
static enum mailbox_stream stream_of(const FILE *file)
{
    return file == stderr ? MAILBOX_STDERR : MAILBOX_STDOUT;
}

REPLACEABLE int vprintf(const char *format, va_list arguments)
{
    return print(MAILBOX_STDOUT, format, arguments);
}

REPLACEABLE int printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int count = print(MAILBOX_STDOUT, format, arguments);
    va_end(arguments);
    return count;
}

REPLACEABLE int host_printf(const char *format, ...) __attribute__((alias("printf"), nonnull(1)));

REPLACEABLE int vfprintf(FILE *file, const char *format, va_list arguments)
{
    return print(stream_of(file), format, arguments);
}

REPLACEABLE int fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int count = print(stream_of(file), format, arguments);
    va_end(arguments);
    return count;
}

REPLACEABLE int vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    struct string_sink out = {{put_to_string, 0}, text, size};
    const int count = chip_format(&out.sink, format, arguments);
    if (size)
        text[out.sink.count < size ? out.sink.count : size - 1] = '\0';
    return count;
}

REPLACEABLE int snprintf(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int count = vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return count;
}

REPLACEABLE int vsprintf(char *text, const char *format, va_list arguments)
{
    return vsnprintf(text, INT_MAX, format, arguments);
}

REPLACEABLE int sprintf(char *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int count = vsnprintf(text, INT_MAX, format, arguments);
    va_end(arguments);
    return count;
}

REPLACEABLE int(putchar)(int character)
{
    chip_write(MAILBOX_STDOUT, (char)character);
    return (unsigned char)character;
}

REPLACEABLE int fputc(int character, FILE *file)
{
    chip_write(stream_of(file), (char)character);
    return (unsigned char)character;
}

REPLACEABLE int(putc)(int character, FILE *file)
{
    return fputc(character, file);
}

REPLACEABLE int puts(const char *text)
{
    write_text(MAILBOX_STDOUT, text);
    chip_write(MAILBOX_STDOUT, '\n');
    return 0;
}

REPLACEABLE int fputs(const char *text, FILE *file)
{
    write_text(stream_of(file), text);
    return 0;
}

REPLACEABLE size_t fwrite(const void *items, size_t size, size_t count, FILE *file)
{
    for (size_t at = 0; at < size * count; at++)
        chip_write(stream_of(file), ((const char *)items)[at]);
    return size ? count : 0;
}

REPLACEABLE int fflush(FILE *file)
{
    (void)file;
    return 0;
}
