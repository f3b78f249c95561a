#include "sim/memory/symbols.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "sim/util/elf.h"
#include "sim/util/loaded.h"

/* A program may use a section of its own as one array, of all the variables in it. */
static bool is_ordinary_data(const struct sim_elf *elf, size_t index)
{
    static const char *const names[] = {".bss",   ".data",    ".rodata", ".lbss",
                                        ".ldata", ".lrodata", ".sbss",   ".sdata"};
    Elf64_Shdr section, strings;
    char name[sizeof ".lrodata"] = "";
    if (!sim_elf_section(elf, index, &section) || !(section.sh_flags & SHF_ALLOC) ||
        !sim_elf_section(elf, elf->header.e_shstrndx, &strings))
        return false;
    sim_elf_read(elf, name, sizeof name - 1, strings.sh_offset + section.sh_name);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strncmp(name, names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

/* Variables, and as spans of no bytes, labels. Arm's "$d" only says that data follow. */
static size_t collect(const struct sim_elf *elf, struct sim_span **spans)
{
    enum {
        UNKNOWN,
        ORDINARY,
        OTHER
    };
    const struct sim_elf_symbols symbols = sim_elf_symbols(elf);
    uint8_t *const sections = calloc(elf->header.e_shnum + 1U, 1);
    *spans = calloc(symbols.count + 1, sizeof **spans);
    size_t count = 0;
    for (size_t i = 0; *spans && sections && i < symbols.count; i++) {
        const Elf64_Sym *const symbol = &symbols.list[i];
        const unsigned type = ELF64_ST_TYPE(symbol->st_info), in = symbol->st_shndx;
        if ((type != STT_OBJECT && type != STT_COMMON && type != STT_NOTYPE) ||
            in >= elf->header.e_shnum)
            continue;
        if (sections[in] == UNKNOWN)
            sections[in] = is_ordinary_data(elf, in) ? ORDINARY : OTHER;
        if (sections[in] == ORDINARY &&
            (symbol->st_size > 0 ||
             !sim_elf_name_has(elf, symbols.strings, symbol->st_name, "$", 1)))
            (*spans)[count++] = (struct sim_span){
                sim_executable()->dlpi_addr + (uintptr_t)symbol->st_value, (size_t)symbol->st_size};
    }
    free(sections);
    free(symbols.list);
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

static size_t read_variables(struct sim_span **variables)
{
    struct sim_elf elf;
    if (!sim_elf_open(&elf, "/proc/self/exe"))
        return 0;
    /* That is another file if ld.so was run with the program's name. */
    const bool is_own = sim_executable()->dlpi_addr + elf.header.e_entry == getauxval(AT_ENTRY);
    const size_t count = is_own ? collect(&elf, variables) : 0;
    sim_elf_close(&elf);
    if (count > 0)
        qsort(*variables, count, sizeof **variables, by_address_then_size);
    return merge(*variables, count);
}

size_t sim_symbols_read(struct sim_span **variables)
{
    static struct sim_span *spans;
    static size_t count;
    if (!spans)
        count = read_variables(&spans);
    *variables = spans;
    return count;
}
