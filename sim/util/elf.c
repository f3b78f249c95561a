#include "sim/util/elf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool sim_elf_read(const struct sim_elf *elf, void *to, size_t bytes, uint64_t at)
{
    return pread(elf->fd, to, bytes, (off_t)at) == (ssize_t)bytes;
}

bool sim_elf_open(struct sim_elf *elf, const char *path)
{
    elf->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not block us */
    if (elf->fd < 0)
        return false;
    if (sim_elf_read(elf, &elf->header, sizeof elf->header, 0) &&
        memcmp(elf->header.e_ident, ELFMAG, SELFMAG) == 0)
        return true;
    sim_elf_close(elf);
    errno = ENOEXEC;
    return false;
}

void sim_elf_close(const struct sim_elf *elf)
{
    close(elf->fd);
}

static bool read_entry(const struct sim_elf *elf, void *entry, size_t bytes, uint64_t table,
                       uint64_t index)
{
    return sim_elf_read(elf, entry, bytes, table + index * bytes);
}

bool sim_elf_section(const struct sim_elf *elf, size_t index, Elf32_Shdr *section)
{
    return index < elf->header.e_shnum &&
           read_entry(elf, section, sizeof *section, elf->header.e_shoff, index);
}

static bool has_string_at(const struct sim_elf *elf, uint64_t at, const char *text)
{
    char piece[64];
    for (size_t done = 0, bytes = strlen(text) + 1; done < bytes; done += sizeof piece) {
        const size_t size = bytes - done < sizeof piece ? bytes - done : sizeof piece;
        if (!sim_elf_read(elf, piece, size, at + done) || memcmp(piece, text + done, size) != 0)
            return false;
    }
    return true;
}

static bool find_section(const struct sim_elf *elf, const char *name, Elf32_Shdr *section)
{
    Elf32_Shdr names;
    if (elf->header.e_ident[EI_CLASS] != ELFCLASS32 ||
        !sim_elf_section(elf, elf->header.e_shstrndx, &names))
        return false;
    for (size_t i = 0; sim_elf_section(elf, i, section); i++)
        if (has_string_at(elf, (uint64_t)names.sh_offset + section->sh_name, name))
            return section->sh_size < INT32_MAX && !(section->sh_flags & SHF_COMPRESSED);
    return false;
}

char *sim_elf_load(const char *path, const char *section_name, size_t *bytes)
{
    struct sim_elf elf;
    Elf32_Shdr section;
    if (!sim_elf_open(&elf, path))
        return NULL;
    char *copy = find_section(&elf, section_name, &section) ? calloc(section.sh_size + 1, 1) : NULL;
    if (copy && sim_elf_read(&elf, copy, section.sh_size, section.sh_offset)) {
        *bytes = section.sh_size;
    } else {
        free(copy);
        copy = NULL;
    }
    sim_elf_close(&elf);
    return copy;
}

static uint32_t find_note(const struct sim_elf *elf, const Elf32_Phdr *notes, const char *owner,
                          uint32_t type)
{
    const uint64_t end = (uint64_t)notes->p_offset + notes->p_filesz;
    Elf32_Nhdr note;
    for (uint64_t at = notes->p_offset; at < end && sim_elf_read(elf, &note, sizeof note, at);) {
        const uint64_t word_at = at + sizeof note + (note.n_namesz + UINT64_C(3)) / 4 * 4;
        uint32_t word = 0;
        if (note.n_type == type && has_string_at(elf, at + sizeof note, owner) &&
            word_at + sizeof word <= end && sim_elf_read(elf, &word, sizeof word, word_at))
            return word;
        at = word_at + (note.n_descsz + UINT64_C(3)) / 4 * 4;
    }
    return 0;
}

uint32_t sim_elf_note(const struct sim_elf *elf, const char *owner, uint32_t type)
{
    uint32_t word = 0;
    Elf32_Phdr header;
    for (size_t i = 0; i < elf->header.e_phnum && !word; i++)
        if (read_entry(elf, &header, sizeof header, elf->header.e_phoff, i) &&
            header.p_type == PT_NOTE)
            word = find_note(elf, &header, owner, type);
    return word;
}

uint32_t sim_elf_function(const struct sim_elf *elf, const char *name)
{
    Elf32_Shdr table, names;
    Elf32_Sym symbol;
    for (size_t section = 0; sim_elf_section(elf, section, &table); section++) {
        if (table.sh_type != SHT_SYMTAB || !sim_elf_section(elf, table.sh_link, &names))
            continue;
        for (size_t i = 0; i < table.sh_size / sizeof symbol &&
                           read_entry(elf, &symbol, sizeof symbol, table.sh_offset, i);
             i++)
            if (ELF32_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF &&
                has_string_at(elf, (uint64_t)names.sh_offset + symbol.st_name, name))
                return symbol.st_value;
    }
    return 0;
}
