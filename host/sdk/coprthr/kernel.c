/* The main of a core program that has none: it calls the function that the host chose. */
#include <stdio.h>

#include "host/sdk/coprthr/launch.h"
#include "sim/segment/chip.h"

/* e-lib's header would give every program its timer. */
unsigned e_get_coreid(void);

__attribute__((weak)) int main(int argc, char **argv)
{
    (void)argc;
    const struct coprthr_launch *launch =
        (void *)(uintptr_t)(e_get_coreid() << SIM_CHIP_WINDOW_BITS | COPRTHR_LAUNCH_AT);
    if (!launch->function) {
        fprintf(stderr, "epimesh: %s has no main: a COPRTHR host runs its functions\n", argv[0]);
        return SIM_EXIT_CANNOT_EXECUTE;
    }
    ((void (*)(void *))(uintptr_t)launch->function)((void *)(uintptr_t)launch->argument);
    return 0;
}
