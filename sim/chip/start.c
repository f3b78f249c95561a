/* Linked into every program of the exact map. The linker sends the C library's call of main here.
 */
#include <elf.h>

#include "sim/chip/program.h"
#include "sim/chip/valgrind.h"

extern char linked_chip[] __asm__("__epimesh_chip"); /* its address is an enum sim_chip */
extern char linked_end[] __asm__("__epimesh_globals_end");
extern struct sim_group_config e_group_config __attribute__((weak));
extern struct sim_dram_config e_emem_config __attribute__((weak));
extern void (*const elib_vectors[])(void) __attribute__((weak));

int real_main(int argc, char **argv, char **environment) __asm__("__real_main");
int sim_start(int argc, char **argv, char **environment) __asm__("__wrap_main");

__attribute__((used, section(".note.epimesh"), aligned(4))) static const struct {
    Elf32_Nhdr header;
    char owner[sizeof SIM_NOTE_OWNER];
    const char *chip;
} note = {{sizeof note.owner, sizeof note.chip, SIM_NOTE_CHIP}, SIM_NOTE_OWNER, linked_chip};

/* The linker places the globals by .data, which it would drop if --gc-sections emptied it. */
__attribute__((used, retain)) static char anchor = 1;

/* The dynamic linker calls this before any library's constructor. */
__attribute__((used, section(".preinit_array"))) static void (*const prepare)(void) =
    sim_chip_prepare_for_valgrind;

const struct sim_program sim_program = {.chip = (uintptr_t)linked_chip,
                                        .globals_end = (uintptr_t)linked_end,
                                        .main = real_main,
                                        .group_config = &e_group_config,
                                        .dram_config = &e_emem_config,
                                        .vectors = elib_vectors};

int sim_start(int argc, char **argv, char **environment)
{
    sim_program_run(argc, argv, environment);
}
