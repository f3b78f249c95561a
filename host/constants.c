/*
 * The C constants that scripts use. This is compiled to assembly and never run, as Linux does with
 * asm-offsets.c. The build then replaces @NAME@ in a script with the value, and @NAME:x@ with it in
 * hex. The same goes for the numbers that core.ld provides.
 */
#include "libshmem/port/epiphany/layout.h"
#include "sim/segment/chip.h"
#include "sim/segment/launch.h"

/* SIGRTMAX is known only at run time, so scripts get a signal's distance from it. */
#undef SIGRTMAX
#define SIGRTMAX 0

#define EXPORT(name) __asm__ volatile("\n.ascii \"=> " #name " %0\"" : : "i"((long long)(name)))

__attribute__((used)) static void export_constants(void)
{
    EXPORT(CHIP_GUARD_BYTES);
    EXPORT(CHIP_IDS_ADDRESS);
    EXPORT(CHIP_IDS_BYTES);
    EXPORT(SIM_CHIP_ANY);
    EXPORT(SIM_CHIP_E16);
    EXPORT(SIM_CHIP_E64);
    EXPORT(SIM_CHIP_FIRST_COL);
    EXPORT(SIM_CHIP_FIRST_ID);
    EXPORT(SIM_CHIP_FIRST_ROW);
    EXPORT(SIM_DRAM_ADDRESS);
    EXPORT(SIM_DRAM_BYTES);
    EXPORT(SIM_DRAM_CONFIG_AT);
    EXPORT(SIM_EXIT_FAILURE);
    EXPORT(SIM_FIRST_PAGE_BYTES);
    EXPORT(SIM_GLOBALS_AT);
    EXPORT(SIM_GROUP_CONFIG_AT);
    EXPORT(SIM_PROGRAM_AT);
    EXPORT(SIM_QUIT_SIGNAL);
    EXPORT(SIM_SHARED_DRAM_ADDRESS);
    EXPORT(SIM_SRAM_BYTES);
    EXPORT(SIM_STACK_AT);
    EXPORT(SIM_WINDOW_BYTES);
}
