#include "sim/util/string.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct sim_string sim_format(const char *format, ...)
{
    struct sim_string string;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(string.text, sizeof string.text, format, arguments);
    va_end(arguments);
    return string;
}

bool sim_error(char error[SIM_ERROR_BYTES], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error, SIM_ERROR_BYTES, format, arguments);
    va_end(arguments);
    return false;
}

char *sim_take_word(char **rest)
{
    char *const word = *rest;
    *rest = strchrnul(word, ' ');
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}
