/* A native program of many cases, of which its arguments name some. The linker collects them. */
#ifndef TESTS_NAMED_CASES_H
#define TESTS_NAMED_CASES_H

#include <string.h>

struct named_case {
    const char *name;
    void (*run)(void);
    int line; /* the compiler may reorder them */
};

#define NAMED_CASE(name)                                                                           \
    static void name(void);                                                                        \
    __attribute__((used, section("named_cases"),                                                   \
                   aligned(sizeof(void *)))) static struct named_case name##_case = {#name, name,  \
                                                                                     __LINE__};    \
    static void name(void)

extern struct named_case named_cases[] __asm__("__start_named_cases");
extern struct named_case named_cases_end[] __asm__("__stop_named_cases");

/* Null if there is none. */
static inline const struct named_case *find_case(const char *name)
{
    const struct named_case *each = named_cases;
    while (each < named_cases_end && strcmp(each->name, name) != 0)
        each++;
    return each < named_cases_end ? each : NULL;
}

#endif
