#include "sim/memory/symbols.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/memory/globals.h"

struct file {
    const char *bytes;
    size_t size;
    const ElfW(Ehdr) * header;
    const ElfW(Shdr) * sections;
};

/* Null unless the file has all these bytes. */
static const void *part(const struct file *file, size_t at, size_t bytes)
{
    return size_fits(at, bytes, file->size) ? file->bytes + at : NULL;
}

/* False also if it is not this program's file, as when ld.so was run with the program's name. */
static bool read_headers(struct file *file)
{
    const struct sim_executable *const program = sim_executable();
    const size_t bytes = program->count * sizeof *program->headers;
    file->header = part(file, 0, sizeof *file->header);
    const void *const segments = file->header ? part(file, file->header->e_phoff, bytes) : NULL;
    if (!segments || memcmp(segments, program->headers, bytes) != 0)
        return false;
    file->sections =
        part(file, file->header->e_shoff, file->header->e_shnum * sizeof *file->sections);
    return file->sections != NULL;
}

static bool has_prefix(const struct file *file, size_t table, size_t name, const char *prefix)
{
    const char *const text =
        table < file->header->e_shnum
            ? part(file, file->sections[table].sh_offset + name, strlen(prefix))
            : NULL;
    return text && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* A program may use a section of its own as one array, of all the variables in it. */
static bool is_ordinary_data(const struct file *file, size_t section)
{
    static const char *const names[] = {".bss",   ".data",    ".rodata", ".lbss",
                                        ".ldata", ".lrodata", ".sbss",   ".sdata"};
    for (size_t i = 0; section < file->header->e_shnum && i < sizeof names / sizeof *names; i++)
        if (has_prefix(file, file->header->e_shstrndx, file->sections[section].sh_name, names[i]))
            return true;
    return false;
}

static const ElfW(Shdr) * find_section(const struct file *file, uint32_t type)
{
    for (size_t i = 0; i < file->header->e_shnum; i++)
        if (file->sections[i].sh_type == type)
            return &file->sections[i];
    return NULL;
}

/* Variables, and as spans of no bytes, labels. Arm's "$d" is none: it only says that data follow.
 */
static size_t collect(const struct file *file, struct sim_span **spans)
{
    const ElfW(Shdr) *table = find_section(file, SHT_SYMTAB);
    table = table ? table : find_section(file, SHT_DYNSYM);
    const ElfW(Sym) *const symbols = table ? part(file, table->sh_offset, table->sh_size) : NULL;
    const size_t most = symbols ? table->sh_size / sizeof *symbols : 0;
    *spans = most ? calloc(most, sizeof **spans) : NULL;
    size_t count = 0;
    for (size_t i = 0; *spans && i < most; i++) {
        const ElfW(Sym) *const symbol = &symbols[i];
        const unsigned type = ELF32_ST_TYPE(symbol->st_info);
        if ((type == STT_OBJECT || type == STT_COMMON || type == STT_NOTYPE) &&
            is_ordinary_data(file, symbol->st_shndx) &&
            (symbol->st_size > 0 || !has_prefix(file, table->sh_link, symbol->st_name, "$")))
            (*spans)[count++] =
                (struct sim_span){sim_executable()->bias + symbol->st_value, symbol->st_size};
    }
    return count;
}

static int by_address_then_size(const void *a, const void *b)
{
    const struct sim_span *const first = a, *const second = b;
    if (first->address != second->address)
        return first->address < second->address ? -1 : 1;
    return (first->bytes > second->bytes) - (first->bytes < second->bytes);
}

/*
 * Aliases and other symbols that overlap become one variable. One that starts at a label, such as
 * __bss_start, is dropped: the program may mean the label, whose length nobody knows.
 */
static size_t merge(struct sim_span *spans, size_t count)
{
    size_t kept = 0;
    uintptr_t label = 0;
    for (size_t i = 0; i < count; i++) {
        const struct sim_span span = spans[i];
        struct sim_span *const last = kept ? &spans[kept - 1] : NULL;
        if (last && span.address - last->address < last->bytes)
            last->bytes = size_max(last->bytes, span.address - last->address + span.bytes);
        else if (span.bytes == 0)
            label = span.address;
        else if (span.address != label)
            spans[kept++] = span;
    }
    return kept;
}

size_t sim_symbols_read(struct sim_span **variables)
{
    *variables = NULL;
    const int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    struct stat status;
    struct file file = {.size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0};
    file.bytes = mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (file.bytes == MAP_FAILED)
        return 0;
    const size_t count = read_headers(&file) ? collect(&file, variables) : 0;
    munmap((void *)file.bytes, file.size);
    if (count > 0)
        qsort(*variables, count, sizeof **variables, by_address_then_size);
    return merge(*variables, count);
}
