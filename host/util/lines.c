#include "host/util/lines.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/util/util.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *host_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (char *end = strchr(text, '\0'); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

static char *without_comment(char *line)
{
    for (char *at = line; *at; at++)
        if (*at == '#' && (at == line || isspace((unsigned char)at[-1]))) {
            *at = '\0';
            break;
        }
    return host_trim(line);
}

static bool read_each(char *text, const char *path, host_line_reader *read, void *context,
                      char error[SIM_ERROR_BYTES])
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    for (size_t number = 1; *text; number++) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        char *line = without_comment(text);
        char reason[SIM_ERROR_BYTES];
        if (*line && !read(line, context, reason))
            return sim_error(error, "%s:%zu: %s", basename(path), number, reason);
        text = next;
    }
    return true;
}

bool host_read_lines(const char *path, host_line_reader *read, void *context,
                     char error[SIM_ERROR_BYTES])
{
    FILE *file = fopen(path, "re");
    if (!file)
        return sim_error(error, "%s", strerror(errno));
    char *text = NULL;
    size_t room = 0;
    const ssize_t size = getdelim(&text, &room, '\0', file);
    bool good = !ferror(file) || sim_error(error, "%s", strerror(errno));
    if (good && size > 0)
        good = text[size - 1] ? read_each(text, path, read, context, error)
                              : sim_error(error, "it is not plain text: save it as UTF-8");
    free(text);
    fclose(file);
    return good;
}
