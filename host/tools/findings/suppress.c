#include "host/tools/findings/suppress.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/findings/names.h"
#include "host/util/lines.h"

/* Without the quotes that reports put around a block's name, or ThreadSanitizer's ^ and $. */
static char *bare_pattern(const char *pattern)
{
    pattern += *pattern && strchr("^\"", *pattern);
    const size_t length = strlen(pattern);
    return host_format("%.*s", (int)(length - (length > 0 && strchr("$\"", pattern[length - 1]))),
                       pattern);
}

static bool read_line(char *line, void *context, char error[SIM_ERROR_BYTES])
{
    struct host_suppressions *suppressions = context;
    char *colon = strchr(line, ':');
    if (!colon || colon == line || !colon[1])
        return sim_error(error, "expected NAME:PATTERN, such as race:flag*, and not '%.40s'", line);
    *colon = '\0';
    enum sim_finding finding;
    if (!host_finding_named(host_trim(line), &finding, error) ||
        !host_finding_is_survivable(finding, error))
        return false;
    HOST_APPEND(suppressions->list, suppressions->count) =
        (struct host_suppression){finding, bare_pattern(host_trim(colon + 1))};
    return true;
}

bool host_suppressions_read(struct host_suppressions *suppressions, const char *path,
                            char error[SIM_ERROR_BYTES])
{
    return host_read_lines(path, read_line, suppressions, error);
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

/* With or without its namespaces and classes. */
static bool matches_function(const char *pattern, const char *name)
{
    const char *const end = name + strcspn(name, "(<");
    for (const char *colons = name; (colons = strstr(colons, "::")) && colons < end;)
        if (matches_name(pattern, colons += 2))
            return true;
    return matches_name(pattern, name);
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
    if (frame->function && matches_function(pattern, frame->function))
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
    return matches_path(pattern, stack->module);
}

/* "*" matches also what has no place. */
static bool matches_places(const char *pattern, const struct report_places *places)
{
    for (size_t at = 0; at < places->stack_count; at++)
        if (matches_stack(pattern, &places->stacks[at]))
            return true;
    return strcmp(pattern, "*") == 0;
}

bool host_suppresses_place(const struct host_suppressions *suppressions, enum sim_finding finding,
                           const struct report_places *places)
{
    for (size_t i = 0; i < suppressions->count; i++)
        if (suppressions->list[i].finding == finding &&
            matches_places(suppressions->list[i].pattern, places))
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
