/*
 * Only in libe-hal.so. Under --as-needed, the linker drops a shared library that stands before the
 * objects which call it. The start-up code stands first and calls this, so ours is always kept.
 */
#include <dlfcn.h>

typedef int start_function(void *main, int argc, char **argv, void *init, void *fini,
                           void *loader_fini, void *stack_end);

start_function hal_start_main __asm__("__libc_start_main");

int hal_start_main(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                   void *stack_end)
{
    start_function *const real = (start_function *)dlsym(RTLD_NEXT, "__libc_start_main");
    return real(main, argc, argv, init, fini, loader_fini, stack_end);
}
