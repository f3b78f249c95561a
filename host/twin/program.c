#include "host/twin/program.h"

#include <dwarf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define TAG_PREFIX "struct:"

static void collect(struct host_program *program, Dwarf_Die *parent, struct host_declaration scope)
{
    Dwarf_Die die;
    for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
        const int tag = dwarf_tag(&die);
        struct host_declaration inner = scope;
        inner.die = die;
        inner.name = dwarf_diename(&die);
        if (tag == DW_TAG_subprogram)
            inner.code = die;
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
            inner.function = inner.name ? inner.name : "";
        if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
            tag == DW_TAG_lexical_block)
            collect(program, &die, inner);
        else if (inner.name && (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter ||
                                tag == DW_TAG_typedef || host_type_is_struct(&die)))
            HOST_APPEND(program->declarations, program->count) = inner;
    }
}

/* The compiler records its flags, and the twin build gives this one for the profile. */
static bool is_users_unit(Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    const char *const producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
    return producer && strstr(producer, " -gstatement-frontiers");
}

struct host_program host_program_open(const char *path, bool is_twin)
{
    struct host_program program = {.fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1};
    program.debug = program.fd < 0 ? NULL : dwarf_begin(program.fd, DWARF_C_READ);
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; program.debug && dwarf_get_units(program.debug, unit, &unit, NULL,
                                                                 NULL, &root, NULL) == 0;) {
        if (root.addr && (!is_twin || is_users_unit(&root)))
            collect(&program, &root, (struct host_declaration){0});
    }
    return program;
}

void host_program_close(struct host_program *program)
{
    free(program->declarations);
    dwarf_end(program->debug);
    host_close(&program->fd);
}

struct host_declaration *host_program_find(const struct host_program *program, const char *function,
                                           const char *name)
{
    const bool is_tag = strncmp(name, TAG_PREFIX, strlen(TAG_PREFIX)) == 0;
    struct host_declaration *outer = NULL;
    for (size_t i = 0; i < program->count; i++) {
        struct host_declaration *const each = &program->declarations[i];
        if (strcmp(each->name, name + (is_tag ? strlen(TAG_PREFIX) : 0)) != 0 ||
            host_type_is_struct(&each->die) != is_tag)
            continue;
        if (each->function && function && strcmp(each->function, function) == 0)
            return each;
        if (!each->function && (!outer || dwarf_hasattr(&outer->die, DW_AT_declaration)))
            outer = each;
    }
    return outer;
}

char *host_source_of(Dwarf_Die *die)
{
    Dwarf_Die unit;
    Dwarf_Attribute attribute;
    const char *const name = dwarf_diename(dwarf_diecu(die, &unit, NULL, NULL));
    const char *const folder = name && *name != '/'
                                   ? dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute))
                                   : NULL;
    return host_format("%s/%s", folder ? folder : "", name ? name : "");
}

bool host_type_of(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0;
}

bool host_type_is_struct(Dwarf_Die *type)
{
    return dwarf_tag(type) == DW_TAG_structure_type || dwarf_tag(type) == DW_TAG_union_type;
}

bool host_type_is_users(Dwarf_Die *type)
{
    const char *const file = dwarf_decl_file(type);
    return file && !strstr(file, "/usr/include/") && !strstr(file, "/lib/gcc/") &&
           !strstr(file, "/lib/epimesh/") && !strstr(file, "/epimesh/chip/") &&
           !strstr(file, "epiphany-elf/include/");
}

bool host_type_first_member(Dwarf_Die *type, Dwarf_Die *member)
{
    return dwarf_child(type, member) == 0 &&
           (dwarf_tag(member) == DW_TAG_member || host_type_next_member(member));
}

bool host_type_next_member(Dwarf_Die *member)
{
    while (dwarf_siblingof(member, member) == 0)
        if (dwarf_tag(member) == DW_TAG_member)
            return true;
    return false;
}

unsigned host_member_offset(Dwarf_Die *member)
{
    Dwarf_Attribute place;
    Dwarf_Word offset;
    return !dwarf_hasattr(member, DW_AT_bit_size) &&
                   dwarf_formudata(dwarf_attr(member, DW_AT_data_member_location, &place),
                                   &offset) == 0
               ? (unsigned)offset
               : 0;
}
