/* Between a global's address and its name, down to the element or member. */
#include "host/tools/report/image.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

static bool lives_at(Dwarf_Die *variable, uint64_t address)
{
    Dwarf_Attribute location, indexed;
    Dwarf_Op *steps;
    size_t count;
    if (!dwarf_attr(variable, DW_AT_location, &location) ||
        dwarf_getlocation(&location, &steps, &count) != 0 || count != 1)
        return false;
    Dwarf_Addr found = steps->number;
    if (steps->atom == DW_OP_addrx && dwarf_getlocation_attr(&location, steps, &indexed) == 0)
        return dwarf_formaddr(&indexed, &found) == 0 && found == address;
    return steps->atom == DW_OP_addr && found == address;
}

static bool find_in(Dwarf_Die *scope, uint64_t address, Dwarf_Die *variable)
{
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_variable && lives_at(&child, address)) {
            *variable = child;
            return true;
        }
        if (find_in(&child, address, variable))
            return true;
    }
    return false;
}

static bool find_description(struct report_image *image, uint64_t address, Dwarf_Die *variable)
{
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(image->module, unit, &bias));)
        if (find_in(unit, address, variable))
            return dwarf_diename(variable) != NULL;
    return false;
}

/* Replaces `die` by its type, and gives that type's size. */
static bool enter_type(Dwarf_Die *die, Dwarf_Word *bytes)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), die) &&
           dwarf_peel_type(die, die) == 0 && dwarf_aggregate_size(die, bytes) == 0 && *bytes > 0;
}

static Dwarf_Word length_of(Dwarf_Die *dimension)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    if (dwarf_formudata(dwarf_attr(dimension, DW_AT_count, &attribute), &value) == 0)
        return value;
    if (dwarf_formudata(dwarf_attr(dimension, DW_AT_upper_bound, &attribute), &value) == 0)
        return value + 1;
    return 0;
}

/* The part of a variable that has been named so far, and what is wanted within it. */
struct part {
    Dwarf_Die type;
    Dwarf_Word size;
    uint64_t offset, bytes;
};

static bool enter_element(FILE *out, struct part *part)
{
    Dwarf_Die dimension;
    if (dwarf_child(&part->type, &dimension) != 0)
        return false;
    do {
        const Dwarf_Word length = length_of(&dimension);
        if (length == 0 || part->size < length || (part->offset == 0 && part->bytes >= part->size))
            return false;
        part->size /= length;
        fprintf(out, "[%" PRIu64 "]", part->offset / part->size);
        part->offset %= part->size;
    } while (dwarf_siblingof(&dimension, &dimension) == 0);
    return enter_type(&part->type, &part->size);
}

static bool enter_member(FILE *out, struct part *part)
{
    Dwarf_Die member;
    for (int end = dwarf_child(&part->type, &member); !end;
         end = dwarf_siblingof(&member, &member)) {
        Dwarf_Attribute attribute;
        Dwarf_Word start, size;
        Dwarf_Die type = member;
        if (dwarf_formudata(dwarf_attr(&member, DW_AT_data_member_location, &attribute), &start) ||
            !enter_type(&type, &size) || part->offset - start >= size)
            continue;
        if (dwarf_diename(&member))
            fprintf(out, ".%s", dwarf_diename(&member));
        *part = (struct part){type, size, part->offset - start, part->bytes};
        return true;
    }
    return false;
}

static bool enter_part(FILE *out, struct part *part)
{
    if (part->offset == 0 && part->bytes >= part->size)
        return false;
    switch (dwarf_tag(&part->type)) {
    case DW_TAG_array_type:
        return enter_element(out, part);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
        return enter_member(out, part);
    default:
        return false;
    }
}

/* Fortran's arrays are laid out and numbered otherwise, so they get a plain offset. */
static bool indexes_like_c(Dwarf_Die *variable)
{
    Dwarf_Die unit;
    Dwarf_Sword first;
    return dwarf_diecu(variable, &unit, NULL, NULL) &&
           dwarf_default_lower_bound(dwarf_srclang(&unit), &first) == 0 && first == 0;
}

/* A COMMON block's symbol is described by its first member, which may not hold all of a part. */
static bool is_past_first_member(const struct part *part, uint64_t symbol_bytes)
{
    Dwarf_Die type = part->type;
    Dwarf_Word bytes;
    return !indexes_like_c(&type) && enter_type(&type, &bytes) && bytes < symbol_bytes &&
           (part->offset >= bytes || part->bytes == symbol_bytes);
}

bool report_image_variable(FILE *out, struct report_image *image, uint64_t address, uint64_t bytes)
{
    const struct report_symbol symbol = report_image_symbol(image, address);
    const char *const name = symbol.name;
    if (!name)
        return false;

    struct part part = {.offset = address - symbol.address, .bytes = bytes};
    if (!find_description(image, symbol.address, &part.type)) {
        report_print_symbol(out, name);
    } else if (is_past_first_member(&part, symbol.bytes)) {
        const size_t length = strlen(name);
        fprintf(out, "%.*s", (int)(length - (name[length - 1] == '_')), name);
    } else {
        fputs(dwarf_diename(&part.type), out);
        if (indexes_like_c(&part.type) && enter_type(&part.type, &part.size))
            while (enter_part(out, &part))
                continue;
    }
    if (part.offset)
        fprintf(out, "+%" PRIu64, part.offset);
    return true;
}

/* gcc calls a function's static "name.0", and clang "function.name". */
static bool is_static_named(const char *symbol, const char *name)
{
    const char *dot = strchr(symbol, '.');
    return dot && (strcmp(dot + 1, name) == 0 || ((size_t)(dot - symbol) == strlen(name) &&
                                                  strncmp(symbol, name, strlen(name)) == 0));
}

bool report_image_find_variable(struct report_image *image, const char *name, uint64_t *address,
                                uint64_t *bytes)
{
    bool found = false;
    const int count = dwfl_module_getsymtab(image->module);
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr at;
        const char *spelling =
            dwfl_module_getsym_info(image->module, i, &symbol, &at, NULL, NULL, NULL);
        if (!spelling || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF)
            continue;
        const bool exact = strcmp(spelling, name) == 0;
        Dwarf_Die variable;
        if (exact || (!found && is_static_named(spelling, name)) ||
            (!found && !strncmp(spelling, "_Z", 2) && strstr(spelling, name) &&
             find_description(image, at, &variable) && !strcmp(dwarf_diename(&variable), name))) {
            *address = at;
            *bytes = symbol.st_size;
            found = true;
        }
        if (exact)
            break;
    }
    return found;
}
