/* The layouts of a program's own structs, and which of them matter. */
#ifndef HOST_TWIN_STRUCTS_H
#define HOST_TWIN_STRUCTS_H

#include <stdio.h>

#include "host/twin/program.h"

/*
 * Writes "struct NAME BYTES MEMBER=OFFSET..." for each struct at the top level that has a tag or a
 * typedef, once for each unit that uses it.
 */
void host_structs_list(const struct host_program *program, FILE *out);

/* "NAME BYTES MEMBER=OFFSET...", to be freed. */
char *host_struct_layout(const char *name, Dwarf_Die *type);

/* The offsets in such a text. */
const char *host_struct_members(const char *layout);

/* Two lines that compare such layouts and one with the cure, between which stands `separator`. */
void host_struct_explain(FILE *out, const char *on_chip, const char *other_side, const char *other,
                         const char *separator);

/*
 * Reads the lines of mentions.awk. Writes the map's line for each struct that crosses between cores
 * or decides a count, and that the chip lays out otherwise.
 */
void host_structs_find_shared(const struct host_program *native, const struct host_program *twin,
                              FILE *mentions, FILE *out);

/* Writes the map's lines for the arrays and structs that the chip aligns otherwise. */
void host_objects_list(const struct host_program *native, const struct host_program *twin,
                       FILE *out);

struct host_job;

/*
 * A struct that a core's program and its host both use, with one name and the same members, is as a
 * rule how they talk. Reports each such that the chip lays out otherwise than the host.
 */
void host_structs_compare(struct host_job *job, const char *core_program, const char *host_program);

#endif
