/* A program of scenarios runs the one that its argument names. Link it with -rdynamic. */
#ifndef TESTS_CHECK_SCENARIO_H
#define TESTS_CHECK_SCENARIO_H

#include <dlfcn.h>
#include <shmem.h>
#include <shmemx.h>
#include <stdlib.h>

#include "tests/expect.h"

#define SCENARIO(name)                                                                             \
    void name(void);                                                                               \
    void name(void)

/* The other PEs go straight on to shmem_finalize. */
#define SCENARIO_OF_PE_0(name)                                                                     \
    static void name##_on_pe_0(void);                                                              \
    SCENARIO(name)                                                                                 \
    {                                                                                              \
        if (me == 0)                                                                               \
            name##_on_pe_0();                                                                      \
    }                                                                                              \
    static void name##_on_pe_0(void)

static int me, pes;

/* Hides a wrong argument from the compiler. */
static inline void *opaque(const volatile void *pointer)
{
    void *volatile copy = (void *)pointer;
    return copy;
}

int main(int argc, char **argv)
{
    EXPECT_EQ(argc, 2);
    void (*scenario)(void);
    *(void **)&scenario = dlsym(RTLD_DEFAULT, argv[1]);
    EXPECT(scenario != NULL);
    if (strstr(argv[1], "before_init"))
        scenario();
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &(int){0}); // init
    me = shmem_my_pe();
    pes = shmem_n_pes();
    scenario();       // main
    shmem_finalize(); // finalize
    return 0;
}

#endif
