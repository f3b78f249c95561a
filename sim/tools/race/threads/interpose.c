#include "sim/tools/race/threads/interpose.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sim/abi/exit_status.h"

static void *find_next(const char *name)
{
    void *next = NULL;
#ifdef __GLIBC__ /* where dlsym may give the condition variables of before 2003 */
    if (strncmp(name, "pthread_cond_", strlen("pthread_cond_")) == 0)
        next = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
#endif
    if (!next)
        next = dlsym(RTLD_NEXT, name);
    /* A runtime that came with a plug-in is not in the global scope. */
    static const char *const runtimes[] = {"libgomp.so.1", "libomp.so.5", "libomp.so"};
    for (size_t i = 0; !next && i < sizeof runtimes / sizeof *runtimes; i++) {
        void *const runtime = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);
        next = runtime ? dlsym(runtime, name) : NULL;
    }
    return next;
}

void *race_next_function(void **cache, const char *name)
{
    void *next = __atomic_load_n(cache, __ATOMIC_RELAXED);
    if (next)
        return next;
    next = find_next(name);
    if (!next) {
        dprintf(STDERR_FILENO, "epimesh: the program calls %s, and no library has it\n", name);
        _exit(SIM_EXIT_FAILURE);
    }
    __atomic_store_n(cache, next, __ATOMIC_RELAXED);
    return next;
}
