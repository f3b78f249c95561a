/*
 * Reads an ELF file, for a PE or a 32-bit host program, neither of which can count on libelf. The
 * headers of a 32-bit file are widened.
 */
#ifndef SIM_UTIL_ELF_H
#define SIM_UTIL_ELF_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

struct sim_elf {
    int fd;
    Elf64_Ehdr header;
};

/* False with errno, which is ENOEXEC for a file that is not ELF. */
bool sim_elf_open(struct sim_elf *elf, const char *path);
void sim_elf_close(const struct sim_elf *elf);

bool sim_elf_read(const struct sim_elf *elf, void *to, size_t bytes, uint64_t at);
bool sim_elf_section(const struct sim_elf *elf, size_t index, Elf64_Shdr *section);

/* Whether the name at that offset in a section of strings begins with `bytes` of `text`. */
bool sim_elf_name_has(const struct sim_elf *elf, size_t strings, uint32_t name, const char *text,
                      size_t bytes);

/* A copy of the section, with a zero after it, for the caller to free; null if there is none. */
char *sim_elf_load(const char *path, const char *section_name, size_t *bytes);

/* The first word of the note with this owner and type in a 32-bit file; 0 if there is none. */
uint32_t sim_elf_note(const struct sim_elf *elf, const char *owner, uint32_t type);

/* Those of a stripped file are the ones that it exports. The caller frees `list`. */
struct sim_elf_symbols {
    Elf64_Sym *list;
    size_t count;
    size_t strings; /* the section that has their names */
};
struct sim_elf_symbols sim_elf_symbols(const struct sim_elf *elf);

/* The address of the function; 0 if there is none. */
uint64_t sim_elf_function(const char *path, const char *name);

#endif
