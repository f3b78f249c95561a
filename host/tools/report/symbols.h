/* Names for the addresses of live processes, 32 or 64-bit. Each ELF file is read once. */
#ifndef HOST_TOOLS_REPORT_SYMBOLS_H
#define HOST_TOOLS_REPORT_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

struct Dwfl;
struct report_image;
struct report_symbols;

struct report_symbols *report_symbols_new(void);
void report_symbols_free(struct report_symbols *symbols);

/* Lets `pid`, which is no process's, stand for a program that is not position-independent. */
void report_symbols_add_program(struct report_symbols *symbols, pid_t pid, const char *path);

/* The file that is loaded at `*address`, or null. Takes the load bias off the address. */
struct report_image *report_locate(struct report_symbols *symbols, pid_t pid, uint64_t *address);

/* Whether it is in the code that the kernel maps into every process. */
bool report_is_in_vdso(struct report_symbols *symbols, pid_t pid, uint64_t address);

/* Tells an unwinder where the files are. libdw's own search is misled by a core's window. */
void report_add_modules(struct report_symbols *symbols, pid_t pid, struct Dwfl *session);

/* These are image.h's functions, for a process's addresses. */
void report_site(FILE *out, struct report_symbols *symbols, pid_t pid, uint64_t return_address,
                 const char *routine);
void report_origin(FILE *out, struct report_symbols *symbols, pid_t pid,
                   uint64_t return_address); /* where a block was allocated or freed */
uint64_t report_call(struct report_symbols *symbols, pid_t pid, uint64_t return_address,
                     const char *routine);
bool report_variable(FILE *out, struct report_symbols *symbols, pid_t pid, uint64_t address,
                     uint64_t bytes);
bool report_find_variable(struct report_symbols *symbols, pid_t pid, const char *name,
                          uint64_t *address, uint64_t *bytes);

#endif
