/* The layouts of a program's own structs, from its debug information. */
#ifndef HOST_TWIN_STRUCTS_H
#define HOST_TWIN_STRUCTS_H

#include <stdio.h>

/*
 * Writes "struct NAME BYTES MEMBER=OFFSET..." for each struct that has a tag or a typedef and is
 * declared outside the system's headers and ours, once for each unit that uses it. Writes nothing
 * if the file cannot be read.
 */
void host_structs_list(const char *program, FILE *out);

struct host_job;

/*
 * A struct that a core's program and its host both use, with one name and the same members, is how
 * they talk. Reports each such that the chip lays out otherwise than the host.
 */
void host_structs_compare(struct host_job *job, const char *core_program, const char *host_program);

#endif
