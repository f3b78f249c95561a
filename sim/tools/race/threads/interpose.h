/*
 * libepimesh-race.so stands between a program and its thread libraries, and tells the detector how
 * threads start, end and synchronize. --wrap would miss the calls that libstdc++ and OpenMP make.
 */
#ifndef SIM_TOOLS_RACE_THREADS_INTERPOSE_H
#define SIM_TOOLS_RACE_THREADS_INTERPOSE_H

#include "sim/tools/race/link.h"

#pragma weak epimesh_race_2

/* Begins the stand-in. Its C name differs, since the system's headers may declare the function. */
#define INTERPOSE(type, name, ...)                                                                 \
    __attribute__((visibility("default"))) type interposed_##name(__VA_ARGS__) __asm__(#name);     \
    static void *next_##name;                                                                      \
    type interposed_##name(__VA_ARGS__)

/* The function that it stands in for. */
#define NEXT(name) ((__typeof__(&interposed_##name))race_next_function(&next_##name, #name))

void *race_next_function(void **cache, const char *name);

/* Null unless the detector runs. */
static inline const struct race_calls *race_detector(void)
{
    return &epimesh_race_2 ? epimesh_race_2.calls : NULL;
}

static inline void race_thread_release(const void *object)
{
    if (epimesh_race_local.recent)
        race_detector()->release_object(object);
}

static inline void race_thread_acquire(const void *object)
{
    if (epimesh_race_local.recent)
        race_detector()->acquire_object(object);
}

#endif
