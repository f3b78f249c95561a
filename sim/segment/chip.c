#include "sim/segment/chip.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "sim/util/elf.h"

enum {
    MACHINE_EPIPHANY = 0x1223
};

enum sim_chip sim_chip_of_program(const char *path, char error[SIM_ERROR_BYTES])
{
    const char *reason =
        "is not an ELF program: build it with this SDK's e-gcc, or with oshcc --chip";
    struct sim_elf elf;
    if (sim_elf_open(&elf, path)) {
        const uint32_t chip =
            elf.header.e_machine == EM_386 ? sim_elf_note(&elf, SIM_NOTE_OWNER, SIM_NOTE_CHIP) : 0;
        sim_elf_close(&elf);
        if (chip != SIM_CHIP_NONE && chip <= SIM_CHIP_E64)
            return (enum sim_chip)chip;
        reason =
            elf.header.e_machine == MACHINE_EPIPHANY
                ? "holds Epiphany machine code, which does not run here: build its source with "
                  "this SDK's e-gcc, or with oshcc --chip"
                : "is not a core's program: link it with this SDK's e-gcc, or with oshcc --chip";
    } else if (errno != ENOEXEC) {
        snprintf(error, SIM_ERROR_BYTES, "cannot open %s: %s", path, strerror(errno));
        return SIM_CHIP_NONE;
    }
    snprintf(error, SIM_ERROR_BYTES, "%s %s", path, reason);
    return SIM_CHIP_NONE;
}

const char *sim_chip_name(enum sim_chip chip)
{
    return chip == SIM_CHIP_E64 ? "e64" : "e16";
}

enum sim_chip sim_chip_named(const char *name)
{
    for (enum sim_chip chip = SIM_CHIP_E16; chip <= SIM_CHIP_E64; chip++)
        if (strcmp(name, sim_chip_name(chip)) == 0)
            return chip;
    return SIM_CHIP_NONE;
}

struct sim_plan sim_chip_plan(enum sim_chip chip)
{
    return (struct sim_plan){.map = SIM_MAP_EXACT,
                             .rows = sim_chip_side(chip),
                             .cols = sim_chip_side(chip),
                             .area_bytes[SIM_AREA_DRAM] = SIM_DRAM_BYTES};
}
