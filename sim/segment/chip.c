#include "sim/segment/chip.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MACHINE_EPIPHANY = 0x1223
};

static bool read_at(int fd, void *to, size_t bytes, uint64_t at)
{
    return pread(fd, to, bytes, (off_t)at) == (ssize_t)bytes;
}

static enum sim_chip chip_in_notes(int fd, const Elf32_Phdr *notes)
{
    struct {
        Elf32_Nhdr header;
        char owner[sizeof SIM_NOTE_OWNER];
        uint32_t chip;
    } note;
    for (uint64_t at = 0; at + sizeof note <= notes->p_filesz &&
                          read_at(fd, &note, sizeof note, notes->p_offset + at);) {
        if (note.header.n_type == SIM_NOTE_CHIP && note.header.n_namesz == sizeof note.owner &&
            memcmp(note.owner, SIM_NOTE_OWNER, sizeof note.owner) == 0)
            return note.chip <= SIM_CHIP_E64 ? (enum sim_chip)note.chip : SIM_CHIP_NONE;
        at += sizeof note.header + (note.header.n_namesz + UINT64_C(3)) / 4 * 4 +
              (note.header.n_descsz + UINT64_C(3)) / 4 * 4;
    }
    return SIM_CHIP_NONE;
}

static enum sim_chip chip_in_file(int fd, const char **reason)
{
    Elf32_Ehdr file;
    *reason = "is not an ELF program: build it with this SDK's e-gcc, or with oshcc --chip";
    if (!read_at(fd, &file, sizeof file, 0) || memcmp(file.e_ident, ELFMAG, SELFMAG) != 0)
        return SIM_CHIP_NONE;
    *reason = file.e_machine == MACHINE_EPIPHANY
                  ? "holds Epiphany machine code, which does not run here: build its source with "
                    "this SDK's e-gcc, or with oshcc --chip"
                  : "is not a core's program: link it with this SDK's e-gcc, or with oshcc --chip";
    enum sim_chip chip = SIM_CHIP_NONE;
    for (size_t i = 0; file.e_machine == EM_386 && i < file.e_phnum && !chip; i++) {
        Elf32_Phdr header;
        if (read_at(fd, &header, sizeof header, file.e_phoff + i * sizeof header) &&
            header.p_type == PT_NOTE)
            chip = chip_in_notes(fd, &header);
    }
    return chip;
}

enum sim_chip sim_chip_of_program(const char *path, char error[SIM_ERROR_BYTES])
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        snprintf(error, SIM_ERROR_BYTES, "cannot open %s: %s", path, strerror(errno));
        return SIM_CHIP_NONE;
    }
    const char *reason;
    const enum sim_chip chip = chip_in_file(fd, &reason);
    close(fd);
    if (!chip)
        snprintf(error, SIM_ERROR_BYTES, "%s %s", path, reason);
    return chip;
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
