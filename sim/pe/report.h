/*
 * Ending the job with a diagnostic, which is printed once however many PEs make one. A PE reads
 * no debug information: it writes SIM_MARKUP, and the daemon replaces that by names.
 *
 *   site PID RETURN_ADDRESS [ROUTINE]   halo.c:41
 *   origin PID RETURN_ADDRESS           the same, for where a block was allocated or freed
 *   callers PID STACK WHOSE             nothing, but the next site's stack follows the report
 *   file PID 0 PATH                     nothing, but PID now stands for that program's file
 *   label PID 0 TEXT                    TEXT, which is a block's name
 *   variable PID ADDRESS BYTES          flags[3]
 *   stack THREAD CONTEXT                the frames below a signal handler, one a line
 */
#ifndef SIM_PE_REPORT_H
#define SIM_PE_REPORT_H

#include <stddef.h>
#include <stdint.h>

#include "sim/abi/findings.h"
#include "sim/abi/markup.h"
#include "sim/memory/blocks.h"
#include "sim/util/string.h"

/* For a failure of Epimesh's own; see finding.h for the program's. The text gets "epimesh: " before
 * it and a newline after it. */
_Noreturn void sim_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same for a finding. In this and the next, SIM_FINDINGS stands for none. */
_Noreturn void sim_end_job(enum sim_finding finding, int status, const char *text);

/* Hands a whole text to the daemon, or prints it if there is none. Flushes nothing. */
void sim_report(enum sim_finding finding, int status, const char *text);

/* Text that comes from the user, such as a label, made so that it cannot be read as markup. */
struct sim_string sim_say_text(const char *text);

/* "PE 3 (row 0, col 3)" */
struct sim_string sim_say_pe(int pe);

/* A return address in this process, or in a live PE's. If this thread is in that call, the report
 * gets its stack. */
struct sim_string sim_say_site(const void *site);
struct sim_string sim_say_call(int pe, const char *routine, uint64_t site); /* "ROUTINE at SITE" */

/* Gives the next site in the text a stack: a struct sim_stack in the process `pid`, or 0. */
struct sim_string sim_say_callers(int pe, int pid, uint64_t stack);

/* "a 64-byte block allocated at halo.c:17", with its label and where it was freed. */
struct sim_string sim_say_block(const struct sim_block *block);

/* The part of a global, or the place in a block, that `bytes` at a symmetric address are. */
struct sim_string sim_say_variable(const volatile void *address, size_t bytes);

/* "1 byte", "2 bytes" */
struct sim_string sim_say_bytes(size_t bytes);

#endif
