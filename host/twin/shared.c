/* The structs that cross between cores, or decide a count. */
#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "host/twin/structs.h"

enum {
    MOST_PATHS = 64 /* of a statement */
};

struct named_type {
    const char *name;
    Dwarf_Die die;
};

/* Goes from a declaration to its struct, through arrays and, if asked, pointers. */
static bool struct_of(Dwarf_Die *declared, bool through_pointers, struct named_type *found)
{
    *found = (struct named_type){"(unnamed)", *declared};
    for (Dwarf_Attribute type; !host_type_is_struct(&found->die);) {
        if (dwarf_tag(&found->die) == DW_TAG_typedef)
            found->name = dwarf_diename(&found->die);
        if (dwarf_tag(&found->die) == DW_TAG_subroutine_type ||
            (dwarf_tag(&found->die) == DW_TAG_pointer_type && !through_pointers) ||
            !dwarf_formref_die(dwarf_attr_integrate(&found->die, DW_AT_type, &type), &found->die))
            return false;
    }
    if (dwarf_diename(&found->die))
        found->name = dwarf_diename(&found->die);
    return host_type_is_users(&found->die) && dwarf_bytesize(&found->die) > 0;
}

static bool enter_member(struct named_type *type, const char *name)
{
    Dwarf_Die member;
    for (bool more = host_type_first_member(&type->die, &member); more;
         more = host_type_next_member(&member))
        if (dwarf_diename(&member) && strcmp(dwarf_diename(&member), name) == 0)
            return struct_of(&member, true, type);
    return false;
}

/* `path` is a name and its members, with dots between. */
static bool resolve(const struct host_program *program, const char *function, const char *path,
                    struct named_type *type)
{
    char *const copy = host_format("%s", path), *rest = copy;
    struct host_declaration *const first = host_program_find(program, function, strsep(&rest, "."));
    bool found = first && struct_of(&first->die, true, type);
    while (found && rest)
        found = enter_member(type, strsep(&rest, "."));
    free(copy);
    return found;
}

struct statement {
    const char *use, *function, *place;
    FILE *out;
};

static bool is_array(Dwarf_Die *member)
{
    Dwarf_Die type;
    return host_type_of(member, &type) && dwarf_tag(&type) == DW_TAG_array_type;
}

/*
 * Writes the outermost struct that differs, be it this or one inside it. The size of a single inner
 * one does not matter, where all that follows it is in place.
 */
static void compare(const struct statement *statement, struct named_type *native,
                    struct named_type *twin, bool size_matters)
{
    char *const here = host_struct_layout(native->name, &native->die);
    char *const there = host_struct_layout(native->name, &twin->die);
    const bool differs = size_matters
                             ? strcmp(here, there) != 0
                             : strcmp(host_struct_members(here), host_struct_members(there)) != 0;
    if (differs) {
        fprintf(statement->out, "shared-struct %s %s at %s\t", native->name,
                strcmp(statement->use, "count") == 0 ? "decides a count by its size"
                                                     : "crosses between cores",
                statement->place);
        host_struct_explain(statement->out, there, "the virtual mesh", here, "\t");
        fputc('\n', statement->out);
    }
    free(here);
    free(there);
    Dwarf_Die one, other;
    for (bool more = !differs && host_type_first_member(&native->die, &one) &&
                     host_type_first_member(&twin->die, &other);
         more; more = host_type_next_member(&one) && host_type_next_member(&other)) {
        struct named_type inner_native, inner_twin;
        if (struct_of(&one, false, &inner_native) && struct_of(&other, false, &inner_twin))
            compare(statement, &inner_native, &inner_twin, is_array(&one));
    }
}

static void read_statement(const struct host_program *native, const struct host_program *twin,
                           char *line, FILE *out)
{
    struct statement statement = {.use = strsep(&line, "\t"), .out = out};
    statement.function = strsep(&line, "\t");
    statement.place = strsep(&line, "\t");
    struct named_type here[MOST_PATHS], there[MOST_PATHS];
    size_t count = 0;
    for (const char *path; count < MOST_PATHS && (path = strsep(&line, " \n"));)
        count += resolve(native, statement.function, path, &here[count]) &&
                 resolve(twin, statement.function, path, &there[count]);
    const bool is_count = strcmp(statement.use, "count") == 0;
    for (size_t i = 0; i < count; i++) {
        size_t uses = 0; /* sizeof array / sizeof *array is the same everywhere */
        for (size_t j = 0; j < count; j++)
            uses += strcmp(here[i].name, here[j].name) == 0;
        if (!is_count ||
            (uses % 2 && dwarf_bytesize(&here[i].die) != dwarf_bytesize(&there[i].die)))
            compare(&statement, &here[i], &there[i], strcmp(statement.use, "point") != 0);
    }
}

void host_structs_find_shared(const struct host_program *native, const struct host_program *twin,
                              FILE *mentions, FILE *out)
{
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, mentions) > 0;)
        read_statement(native, twin, line, out);
    free(line);
}
