/* A short text that is passed by value, so that one can be an argument of the next. */
#ifndef SIM_PHRASE_H
#define SIM_PHRASE_H

struct sim_phrase {
    char text[512];
};

/* What does not fit is cut. */
struct sim_phrase sim_phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
