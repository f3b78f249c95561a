/* printf's formats, but for %a, %n and wide characters, in a twentieth of newlib's space. */
#ifndef PORT_EPIPHANY_FORMAT_H
#define PORT_EPIPHANY_FORMAT_H

#include <stdarg.h>
#include <stddef.h>

struct format_sink {
    void (*put)(const struct format_sink *sink, char character); /* null only counts */
    size_t count;                                                /* of the characters before */
};

/* Returns the sink's count. */
int chip_format(struct format_sink *sink, const char *format, va_list arguments);

#endif
