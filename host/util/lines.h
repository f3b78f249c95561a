/* Files of settings that people type, one to a line. */
#ifndef HOST_UTIL_LINES_H
#define HOST_UTIL_LINES_H

#include "sim/segment/segment.h"

/* Cuts the spaces from both ends, in place. */
char *host_trim(char *text);

typedef bool host_line_reader(char *line, void *context, char error[SIM_ERROR_BYTES]);

/*
 * Gives `read` each line that says anything, trimmed and without its comment, which starts with #.
 * If that fails, `error` starts with the file's name and the line's number.
 */
bool host_read_lines(const char *path, host_line_reader *read, void *context,
                     char error[SIM_ERROR_BYTES]);

#endif
