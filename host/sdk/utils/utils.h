/* e-loader, e-read, e-write and e-reset: one program, which acts by the name that it is run under.
 */
#ifndef HOST_SDK_UTILS_UTILS_H
#define HOST_SDK_UTILS_UTILS_H

#include <err.h>

#include "host/sdk/hal/hal.h"

/* `words` are the arguments, and end with a null. Each returns the exit status. */
int utils_load(char **words);
int utils_reset(char **words);
int utils_read(char **words);
int utils_write(char **words);

/* Prints it on standard error, and exits with 1. */
_Noreturn void utils_fail_with_usage(void);

/* Fails, naming `what`, unless all of `text` is a 32-bit number in that base. */
uint32_t utils_number(const char *what, const char *text, int base);

/* board.c. Memory must outlast each command, so they work on a standing board. */
bool utils_has_board(void);
void utils_start_board(void);
void utils_join_board(void);

#endif
