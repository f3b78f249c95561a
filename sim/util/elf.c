#include "sim/util/elf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/util/size.h"

static bool is_wide(const struct sim_elf *elf)
{
    return elf->header.e_ident[EI_CLASS] == ELFCLASS64;
}

bool sim_elf_read(const struct sim_elf *elf, void *to, size_t bytes, uint64_t at)
{
    return pread(elf->fd, to, bytes, (off_t)at) == (ssize_t)bytes;
}

/* The two classes differ only in the three addresses in the middle. */
static void widen_header(Elf64_Ehdr *header)
{
    Elf32_Ehdr narrow;
    memcpy(&narrow, header, sizeof narrow);
    header->e_entry = narrow.e_entry;
    header->e_phoff = narrow.e_phoff;
    header->e_shoff = narrow.e_shoff;
    memcpy((char *)header + offsetof(Elf64_Ehdr, e_flags),
           (char *)&narrow + offsetof(Elf32_Ehdr, e_flags),
           sizeof narrow - offsetof(Elf32_Ehdr, e_flags));
}

bool sim_elf_open(struct sim_elf *elf, const char *path)
{
    elf->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not block us */
    if (elf->fd < 0)
        return false;
    if (!sim_elf_read(elf, &elf->header, sizeof elf->header, 0) ||
        memcmp(elf->header.e_ident, ELFMAG, SELFMAG) != 0) {
        sim_elf_close(elf);
        errno = ENOEXEC;
        return false;
    }
    if (!is_wide(elf))
        widen_header(&elf->header);
    return true;
}

void sim_elf_close(const struct sim_elf *elf)
{
    close(elf->fd);
}

bool sim_elf_section(const struct sim_elf *elf, size_t index, Elf64_Shdr *section)
{
    Elf32_Shdr narrow;
    const size_t bytes = is_wide(elf) ? sizeof *section : sizeof narrow;
    if (index >= elf->header.e_shnum ||
        !sim_elf_read(elf, section, bytes, elf->header.e_shoff + index * bytes))
        return false;
    memcpy(&narrow, section, sizeof narrow);
    if (!is_wide(elf))
        *section =
            (Elf64_Shdr){narrow.sh_name,      narrow.sh_type,   narrow.sh_flags, narrow.sh_addr,
                         narrow.sh_offset,    narrow.sh_size,   narrow.sh_link,  narrow.sh_info,
                         narrow.sh_addralign, narrow.sh_entsize};
    return true;
}

static bool has_text_at(const struct sim_elf *elf, uint64_t at, const char *text, size_t bytes)
{
    char piece[64];
    for (size_t done = 0; done < bytes; done += sizeof piece) {
        const size_t size = size_min(bytes - done, sizeof piece);
        if (!sim_elf_read(elf, piece, size, at + done) || memcmp(piece, text + done, size) != 0)
            return false;
    }
    return true;
}

bool sim_elf_name_has(const struct sim_elf *elf, size_t strings, uint32_t name, const char *text,
                      size_t bytes)
{
    Elf64_Shdr section;
    return sim_elf_section(elf, strings, &section) &&
           has_text_at(elf, section.sh_offset + name, text, bytes);
}

/* The copy is `room` times as large as the section, and then has a zero. */
static void *copy_section(const struct sim_elf *elf, const Elf64_Shdr *section, size_t room)
{
    if (section->sh_size >= INT32_MAX || (section->sh_flags & SHF_COMPRESSED))
        return NULL;
    void *const copy = calloc((size_t)section->sh_size + 1, room);
    if (copy && sim_elf_read(elf, copy, (size_t)section->sh_size, section->sh_offset))
        return copy;
    free(copy);
    return NULL;
}

char *sim_elf_load(const char *path, const char *section_name, size_t *bytes)
{
    struct sim_elf elf;
    if (!sim_elf_open(&elf, path))
        return NULL;
    char *copy = NULL;
    Elf64_Shdr section;
    for (size_t i = 0; !copy && sim_elf_section(&elf, i, &section); i++)
        if (sim_elf_name_has(&elf, elf.header.e_shstrndx, section.sh_name, section_name,
                             strlen(section_name) + 1))
            copy = copy_section(&elf, &section, 1);
    if (copy)
        *bytes = (size_t)section.sh_size;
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
        if (note.n_type == type && has_text_at(elf, at + sizeof note, owner, strlen(owner) + 1) &&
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
        if (sim_elf_read(elf, &header, sizeof header, elf->header.e_phoff + i * sizeof header) &&
            header.p_type == PT_NOTE)
            word = find_note(elf, &header, owner, type);
    return word;
}

static bool find_section(const struct sim_elf *elf, uint32_t type, Elf64_Shdr *section)
{
    for (size_t i = 0; sim_elf_section(elf, i, section); i++)
        if (section->sh_type == type)
            return true;
    return false;
}

struct sim_elf_symbols sim_elf_symbols(const struct sim_elf *elf)
{
    Elf64_Shdr table;
    Elf64_Sym *list = NULL;
    if (find_section(elf, SHT_SYMTAB, &table) || find_section(elf, SHT_DYNSYM, &table))
        list = copy_section(elf, &table, is_wide(elf) ? 1 : 2);
    if (!list)
        return (struct sim_elf_symbols){0};
    Elf32_Sym narrow;
    const size_t count = (size_t)table.sh_size / (is_wide(elf) ? sizeof *list : sizeof narrow);
    for (size_t i = is_wide(elf) ? 0 : count; i-- > 0;) { /* in place, so the last comes first */
        memcpy(&narrow, (char *)list + i * sizeof narrow, sizeof narrow);
        list[i] = (Elf64_Sym){narrow.st_name,  narrow.st_info,  narrow.st_other,
                              narrow.st_shndx, narrow.st_value, narrow.st_size};
    }
    return (struct sim_elf_symbols){list, count, table.sh_link};
}

uint64_t sim_elf_function(const char *path, const char *name)
{
    struct sim_elf elf;
    if (!sim_elf_open(&elf, path))
        return 0;
    const struct sim_elf_symbols symbols = sim_elf_symbols(&elf);
    uint64_t address = 0;
    for (size_t i = 0; i < symbols.count && !address; i++) {
        const Elf64_Sym *const symbol = &symbols.list[i];
        if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
            sim_elf_name_has(&elf, symbols.strings, symbol->st_name, name, strlen(name) + 1))
            address = symbol->st_value;
    }
    free(symbols.list);
    sim_elf_close(&elf);
    return address;
}
