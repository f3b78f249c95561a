/* Reads a core's program, a 32-bit ELF file. A 32-bit process cannot count on having libelf. */
#ifndef SIM_UTIL_ELF_H
#define SIM_UTIL_ELF_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

struct sim_elf {
    int fd;
    Elf32_Ehdr header; /* of a 64-bit file, only as far as e_machine holds */
};

/* False with errno, which is ENOEXEC for a file that is not ELF. */
bool sim_elf_open(struct sim_elf *elf, const char *path);
void sim_elf_close(const struct sim_elf *elf);

bool sim_elf_read(const struct sim_elf *elf, void *to, size_t bytes, uint64_t at);
bool sim_elf_section(const struct sim_elf *elf, size_t index, Elf32_Shdr *section);

/* A copy of the section, with a zero after it, for the caller to free; null if there is none. */
char *sim_elf_load(const char *path, const char *section_name, size_t *bytes);

/* The first word of the note with this owner and type; 0 if there is none. */
uint32_t sim_elf_note(const struct sim_elf *elf, const char *owner, uint32_t type);

/* The address of the function; 0 if there is none. */
uint32_t sim_elf_function(const struct sim_elf *elf, const char *name);

#endif
