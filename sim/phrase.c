#include "sim/phrase.h"

#include <stdarg.h>
#include <stdio.h>

struct sim_phrase sim_phrase(const char *format, ...)
{
    struct sim_phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}
