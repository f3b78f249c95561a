/* A program of scenarios runs the one that its argument names. */
#ifndef TESTS_CHECK_SCENARIO_H
#define TESTS_CHECK_SCENARIO_H

#include <shmem.h>
#include <shmemx.h>

#include "tests/expect.h"
#include "tests/named_cases.h"

#define SCENARIO NAMED_CASE

/* The other PEs go straight on to shmem_finalize. */
#define SCENARIO_OF_PE_0(name)                                                                     \
    static void name##_on_pe_0(void);                                                              \
    SCENARIO(name)                                                                                 \
    {                                                                                              \
        if (me == 0)                                                                               \
            name##_on_pe_0();                                                                      \
    }                                                                                              \
    static void name##_on_pe_0(void)

static int me, pes, right;

/* Hides a wrong argument from the compiler. */
static inline void *opaque(const volatile void *pointer)
{
    void *volatile copy = (void *)pointer;
    return copy;
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2 && find_case(argv[1]));
    void (*const scenario)(void) = find_case(argv[1])->run;
    if (strstr(argv[1], "before_init"))
        scenario();
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &(int){0}); // init
    me = shmem_my_pe();
    pes = shmem_n_pes();
    right = (me + 1) % pes;
    scenario();       // main
    shmem_finalize(); // finalize
    return 0;
}

#endif
