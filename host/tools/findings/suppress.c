#include "host/tools/findings/suppress.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/findings/names.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void cut_comment(char *line)
{
    for (char *at = line; *at; at++)
        if (*at == '#' && (at == line || isspace((unsigned char)at[-1]))) {
            *at = '\0';
            return;
        }
}

static bool read_line(struct host_suppressions *suppressions, char *line,
                      char error[SIM_ERROR_BYTES])
{
    cut_comment(line);
    line = host_trim(line);
    if (!*line)
        return true;
    char *colon = strchr(line, ':');
    if (!colon || colon == line || !colon[1])
        return host_fail(error, "expected NAME:PATTERN, such as race:flag*, and not '%.40s'", line);
    *colon = '\0';
    enum sim_finding finding;
    if (!host_finding_named(host_trim(line), &finding, error) ||
        !host_finding_is_survivable(finding, error))
        return false;
    suppressions->list = host_check_memory(
        reallocarray(suppressions->list, suppressions->count + 1, sizeof *suppressions->list));
    suppressions->list[suppressions->count++] =
        (struct host_suppression){finding, host_format("%s", host_trim(colon + 1))};
    return true;
}

static bool read_lines(struct host_suppressions *suppressions, char *text, const char *path,
                       char error[SIM_ERROR_BYTES])
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    for (size_t number = 1; *text; number++) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        char reason[SIM_ERROR_BYTES];
        if (!read_line(suppressions, text, reason))
            return host_fail(error, "%s:%zu: %s", basename(path), number, reason);
        text = next;
    }
    return true;
}

bool host_suppressions_read(struct host_suppressions *suppressions, const char *path,
                            char error[SIM_ERROR_BYTES])
{
    FILE *file = fopen(path, "re");
    if (!file)
        return host_fail(error, "%s", strerror(errno));
    char *text = NULL;
    size_t room = 0;
    const ssize_t size = getdelim(&text, &room, '\0', file);
    bool good = !ferror(file) || host_fail(error, "%s", strerror(errno));
    if (good && size > 0)
        good = text[size - 1] ? read_lines(suppressions, text, path, error)
                              : host_fail(error, "it is not plain text: save it as UTF-8");
    free(text);
    fclose(file);
    return good;
}

void host_suppressions_free(struct host_suppressions *suppressions)
{
    while (suppressions->count > 0)
        free(suppressions->list[--suppressions->count].pattern);
    free(suppressions->list);
    suppressions->list = NULL;
}

bool host_suppressions_name(const struct host_suppressions *suppressions, enum sim_finding finding)
{
    for (size_t i = 0; i < suppressions->count; i++)
        if (suppressions->list[i].finding == finding)
            return true;
    return false;
}

/* Case is ignored, as in Fortran. A name copied from a report, "flags[3]", matches itself. */
static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_CASEFOLD) == 0 || strcasecmp(pattern, text) == 0;
}

/* The whole name, or what comes before an index, a member or a list of parameters. */
static bool matches_name(const char *pattern, const char *name)
{
    char *part = host_format("%s", name);
    bool found = matches(pattern, part);
    for (size_t at = strlen(part); !found && at-- > 1;)
        if (strchr("[.(%<", part[at])) {
            part[at] = '\0';
            found = matches(pattern, part);
        }
    free(part);
    return found;
}

/* The whole path, or what follows any of its slashes. */
static bool matches_path(const char *pattern, const char *path)
{
    for (const char *slash = path; slash; slash = strchr(slash + 1, '/'))
        if (matches(pattern, slash) || (*slash == '/' && matches(pattern, slash + 1)))
            return true;
    return false;
}

static bool matches_frame(const char *pattern, const struct report_frame *frame)
{
    if (frame->function && matches_name(pattern, frame->function))
        return true;
    if (!frame->path)
        return false;
    char *with_line = host_format("%s:%d", frame->path, frame->line);
    const bool found = matches_path(pattern, frame->path) || matches_path(pattern, with_line);
    free(with_line);
    return found;
}

static bool matches_stack(const char *pattern, const struct report_stack *stack)
{
    for (size_t i = 0; i < stack->depth; i++)
        if (matches_frame(pattern, &stack->frames[i]))
            return true;
    return false;
}

bool host_suppresses_place(const struct host_suppressions *suppressions, enum sim_finding finding,
                           const struct report_places *places)
{
    for (size_t i = 0; i < suppressions->count; i++)
        for (size_t at = 0; suppressions->list[i].finding == finding && at < places->stack_count;
             at++)
            if (matches_stack(suppressions->list[i].pattern, &places->stacks[at]))
                return true;
    return false;
}

const struct report_named *host_suppressed_variable(const struct host_suppressions *suppressions,
                                                    enum sim_finding finding,
                                                    const struct report_places *places)
{
    for (size_t at = 0; at < places->variable_count; at++)
        for (size_t i = 0; i < suppressions->count; i++)
            if (suppressions->list[i].finding == finding &&
                matches_name(suppressions->list[i].pattern, places->variables[at].name))
                return &places->variables[at];
    return NULL;
}
