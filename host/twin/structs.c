#include "host/twin/structs.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

char *host_struct_layout(const char *name, Dwarf_Die *type)
{
    char *text = NULL;
    size_t bytes;
    FILE *const out = host_check_memory(open_memstream(&text, &bytes));
    fprintf(out, "%s %d", name, dwarf_bytesize(type));
    Dwarf_Die member;
    for (bool more = host_type_first_member(type, &member); more;
         more = host_type_next_member(&member))
        if (dwarf_diename(&member) && !dwarf_hasattr(&member, DW_AT_bit_size))
            fprintf(out, " %s=%u", dwarf_diename(&member), host_member_offset(&member));
    fclose(out);
    return text;
}

void host_structs_list(const struct host_program *program, FILE *out)
{
    for (size_t i = 0; i < program->count; i++) {
        struct host_declaration *const each = &program->declarations[i];
        Dwarf_Die type = each->die;
        if (each->function || (dwarf_tag(&type) == DW_TAG_typedef &&
                               (!host_type_of(&each->die, &type) || dwarf_diename(&type))))
            continue;
        if (!host_type_is_struct(&type) || dwarf_bytesize(&type) <= 0 || !host_type_is_users(&type))
            continue;
        char *const layout = host_struct_layout(each->name, &type);
        fprintf(out, "struct %s\n", layout);
        free(layout);
    }
}

const char *host_struct_members(const char *layout)
{
    const char *const bytes = strchrnul(layout, ' ');
    return *bytes ? strchrnul(bytes + 1, ' ') : bytes;
}

static void explain_side(FILE *out, const char *side, const char *layout)
{
    fprintf(out, "%s has %lu bytes, with the offsets%s", side,
            strtoul(strchrnul(layout, ' '), NULL, 10), host_struct_members(layout));
}

void host_struct_explain(FILE *out, const char *on_chip, const char *other_side, const char *other,
                         const char *separator)
{
    explain_side(out, "the chip", on_chip);
    fputs(separator, out);
    explain_side(out, other_side, other);
    fputs(separator, out);
    fputs(strcmp(host_struct_members(on_chip), host_struct_members(other)) == 0
              ? "give the struct __attribute__((aligned(8)))"
              : "use types of fixed width, and give __attribute__((aligned(8))) to the struct and "
                "to each member that has moved",
          out);
}
