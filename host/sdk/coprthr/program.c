/* Core programs and their functions. A 32-bit host has no libelf, and needs only the symbols. */
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

#include "host/sdk/coprthr/device.h"

/* COPRTHR has no call that frees either, so each is made once and kept. */
struct function {
    struct coprthr_symbol symbol;
    SLIST_ENTRY(function) link;
};

struct coprthr_program {
    char *path;
    SLIST_HEAD(, function) functions;
    SLIST_ENTRY(coprthr_program) link;
};

static SLIST_HEAD(, coprthr_program) programs;

coprthr_program_t coprthr_cc_read_bin(const char *path, int flags)
{
    (void)flags;
    char error[SIM_ERROR_BYTES] = "the program has no name";
    char *absolute = path && sim_chip_of_program(path, error) ? realpath(path, NULL) : NULL;
    if (!absolute) {
        hal_fail(__func__, "%s", error);
        return NULL;
    }
    coprthr_program_t program = SLIST_FIRST(&programs);
    while (program && strcmp(program->path, absolute) != 0)
        program = SLIST_NEXT(program, link);
    if (program) {
        free(absolute);
        return program;
    }
    program = host_allocate(1, sizeof *program);
    program->path = absolute;
    SLIST_INSERT_HEAD(&programs, program, link);
    return program;
}

static bool read_entry(int fd, uint64_t table, size_t index, void *entry, size_t bytes)
{
    return pread(fd, entry, bytes, (off_t)(table + (uint64_t)index * bytes)) == (ssize_t)bytes;
}

static uint32_t find_in_table(int fd, const Elf32_Shdr *table, const Elf32_Shdr *names,
                              const char *name)
{
    const size_t bytes = strlen(name) + 1;
    char *candidate = host_allocate(bytes, 1);
    uint32_t address = 0;
    Elf32_Sym symbol;
    for (size_t i = 0; !address && i < table->sh_size / sizeof symbol &&
                       read_entry(fd, table->sh_offset, i, &symbol, sizeof symbol);
         i++)
        if (ELF32_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF &&
            read_entry(fd, (uint64_t)names->sh_offset + symbol.st_name, 0, candidate, bytes) &&
            memcmp(candidate, name, bytes) == 0)
            address = symbol.st_value;
    free(candidate);
    return address;
}

static uint32_t find_function(const char *path, const char *name)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    Elf32_Ehdr file;
    Elf32_Shdr table;
    Elf32_Shdr names;
    uint32_t address = 0;
    const size_t sections = read_entry(fd, 0, 0, &file, sizeof file) ? file.e_shnum : 0;
    for (size_t i = 0; i < sections && !address; i++)
        if (read_entry(fd, file.e_shoff, i, &table, sizeof table) && table.sh_type == SHT_SYMTAB &&
            read_entry(fd, file.e_shoff, table.sh_link, &names, sizeof names))
            address = find_in_table(fd, &table, &names, name);
    host_close(&fd);
    return address;
}

coprthr_sym_t coprthr_getsym(coprthr_program_t program, const char *name)
{
    if (!program || !name) {
        hal_fail(__func__, "the program or the name is null");
        return NULL;
    }
    const uint32_t address = find_function(program->path, name);
    if (!address) {
        hal_fail(__func__, "%s has no function %s", program->path, name);
        return NULL;
    }
    struct function *function = SLIST_FIRST(&program->functions);
    while (function && function->symbol.address != address)
        function = SLIST_NEXT(function, link);
    if (!function) {
        function = host_allocate(1, sizeof *function);
        function->symbol = (struct coprthr_symbol){program->path, address};
        SLIST_INSERT_HEAD(&program->functions, function, link);
    }
    return &function->symbol;
}
