/* One ELF file's symbols and debug information. Addresses are the file's own: less the load bias.
 */
#ifndef HOST_TOOLS_REPORT_IMAGE_H
#define HOST_TOOLS_REPORT_IMAGE_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    REPORT_INLINE_DEPTH = 16
};

struct report_image {
    Dwfl *session;
    Dwfl_Module *module;
    uint64_t begin, end; /* of its loaded segments */
    char *name;          /* without folders */
    bool is_system;      /* a library that came with the system, such as libc */
};

/* A place in the source. The strings belong to the image, and are null where it does not say. */
struct report_place {
    const char *function, *file;
    int line;
    const char *path, *directory; /* of `file`, and what that path is relative to */
};

/* Null if it is not an ELF file. */
struct report_image *report_image_open(const char *path);
void report_image_close(struct report_image *image);

struct report_symbol {
    const char *name; /* null if there is none */
    uint64_t address, bytes;
};

/* The function or variable that holds an address. */
struct report_symbol report_image_symbol(struct report_image *image, uint64_t address);

/* The symbol of the function that holds an instruction, or null. */
const char *report_image_function(struct report_image *image, uint64_t address);

/* Whether that symbol, which may be null, is where a C or a Fortran program begins. */
bool report_function_is_main(const char *symbol);

/* The functions that an instruction is in, innermost inlined one first. Returns at least 1. */
size_t report_image_places(struct report_image *image, uint64_t address,
                           struct report_place places[REPORT_INLINE_DEPTH]);

/* The first of those places that is not in a public header, from which C++ inlines overloads. */
size_t report_first_user_place(const struct report_place *places, size_t count);

/* The call instruction behind a return address. With `routine`, one made as a jump is found too. */
uint64_t report_image_call(struct report_image *image, uint64_t return_address,
                           const char *routine);

/*
 * Prints the call that returns to an address as "file:line", or else as its function. `routine`
 * may be null; with it, a call that the compiler made a jump is found too.
 */
void report_image_site(FILE *out, struct report_image *image, uint64_t return_address,
                       const char *routine);

/* Prints the part of a global that `bytes` at `address` are, as "grid[2].rows"; false if none. */
bool report_image_variable(FILE *out, struct report_image *image, uint64_t address, uint64_t bytes);

bool report_image_find_variable(struct report_image *image, const char *name, uint64_t *address,
                                uint64_t *bytes);

/* Prints a symbol as the source spells it: demangled, and without the compiler's suffixes. */
void report_print_symbol(FILE *out, const char *symbol);

/* A libdwfl callback that follows only a program's own debug link, and never asks the network. */
int report_find_debuginfo(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                          const char *path, const char *link, GElf_Word crc, char **found);

#endif
