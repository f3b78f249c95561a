/* The variables and types of a program's own sources, by name, from its debug information. */
#ifndef HOST_TWIN_PROGRAM_H
#define HOST_TWIN_PROGRAM_H

#include <elfutils/libdw.h>
#include <stdbool.h>

#include "host/util/util.h"

/* A variable, a parameter, a typedef or a tag. */
struct host_declaration {
    Dwarf_Die die;
    const char *name;
    const char *function; /* in whose source it stands; null at the top level */
    Dwarf_Die code;       /* that function, or the one that has it inlined */
};

struct host_program {
    int fd;
    Dwarf *debug;
    struct host_declaration *declarations;
    size_t count;
};

/*
 * It has no declarations if `path` is null, cannot be read, or was built without -g. A twin has
 * none of the chip's libraries.
 */
struct host_program host_program_open(const char *path, bool is_twin);
void host_program_close(struct host_program *program);

/* What a name means in a function. "struct:NAME" is a tag. Null if there is no such thing. */
struct host_declaration *host_program_find(const struct host_program *program, const char *function,
                                           const char *name);

/* The path of the source file whose unit has this, to be freed. */
char *host_source_of(Dwarf_Die *die);

/* The type of a variable or a member, less its typedefs and qualifiers. */
bool host_type_of(Dwarf_Die *die, Dwarf_Die *type);

bool host_type_is_struct(Dwarf_Die *type); /* or a union */

/* Whether it is declared outside the system's headers and ours. */
bool host_type_is_users(Dwarf_Die *type);

/* Go through the members of a struct, with their offsets. A bit field's is 0. */
bool host_type_first_member(Dwarf_Die *type, Dwarf_Die *member);
bool host_type_next_member(Dwarf_Die *member);
unsigned host_member_offset(Dwarf_Die *member);

#endif
