/* A short text that is passed by value, so that one can be an argument of the next. */
#ifndef SIM_UTIL_STRING_H
#define SIM_UTIL_STRING_H

struct sim_string {
    char text[512];
};

/* What does not fit is cut. */
struct sim_string sim_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
