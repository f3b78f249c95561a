/* A short text that is passed by value, so that one can be an argument of the next. */
#ifndef SIM_UTIL_STRING_H
#define SIM_UTIL_STRING_H

#include <stdbool.h>

#include "sim/abi/limits.h"

struct sim_string {
    char text[512];
};

/* What does not fit is cut. */
struct sim_string sim_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Formats one line into `error`. Returns false, for `return sim_error(...)`. */
bool sim_error(char error[SIM_ERROR_BYTES], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Cuts off the word before the next space. At the end of the text, every word is empty. */
char *sim_take_word(char **rest);

#endif
