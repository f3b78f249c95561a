#include "host/daemon/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/daemon/hooks.h"
#include "host/util/util.h"

static bool set_pes(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    uint64_t pes = 0;
    if (!host_parse_number(value, 1, SIM_MAX_PES, &pes))
        return sim_error(error, "expected a number of PEs from 1 to %d", SIM_MAX_PES);
    request->pes = (uint32_t)pes;
    return true;
}

static bool set_mesh(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    if (!host_parse_pair(value, "xX", SIM_MAX_PES, &request->rows, &request->cols) ||
        request->rows * request->cols == 0 || request->rows * request->cols > SIM_MAX_PES)
        return sim_error(error, "expected ROWSxCOLS, such as 4x4, with 1 to %d cores in all",
                         SIM_MAX_PES);
    return true;
}

static bool set_input(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    uint64_t pe = HOST_NO_INPUT;
    if (strcasecmp(value, "none") != 0 && !host_parse_number(value, 0, SIM_MAX_PES - 1, &pe))
        return sim_error(error, "expected a PE's number, or none");
    request->input_pe = (uint32_t)pe;
    return true;
}

static bool tag_output(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    (void)value, (void)error;
    request->tags_output = true;
    return true;
}

/* 0 if it is no unit of time. */
static double seconds_in(const char *unit)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1},   {"ms", 0.001}, {"s", 1},    {"sec", 1},
                 {"m", 60}, {"min", 60},   {"h", 3600}, {"d", 86400}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strcasecmp(unit + strspn(unit, " "), units[i].name) == 0)
            return units[i].seconds;
    return 0;
}

static bool set_timeout(struct host_request *request, const char *value,
                        char error[SIM_ERROR_BYTES])
{
    char *unit = NULL;
    const double number = strtod(value, &unit), seconds = number * seconds_in(unit);
    if (!(seconds > 0 && seconds < 1e12))
        return sim_error(error, "expected a number of seconds above 0, or a time such as 5m or 1h");
    request->timeout_ms = seconds < 0.001 ? 1 : (uint64_t)(seconds * 1000 + 0.001);
    return true;
}

static bool set_directory(struct host_request *request, const char *value,
                          char error[SIM_ERROR_BYTES])
{
    free(request->working_directory);
    request->working_directory = host_request_path(request, value);
    char *inside = host_format("%s/.", request->working_directory);
    const bool good = access(inside, X_OK) == 0 || sim_error(error, "%s", strerror(errno));
    free(inside);
    return good;
}

static const struct host_option job_options[] = {
    {"-np", "-n", "N", set_pes,
     .help = "run N PEs, from 1 to 4096 (default: 16, or the whole mesh)"},
    {"--mesh", NULL, "RxC", set_mesh, .help = "use R rows and C columns (default: nearly square)"},
    {"--wdir", NULL, "DIR", set_directory, .help = "run the PEs in this directory"},
    {"--stdin", NULL, "PE", set_input, .help = "give standard input to this PE (default: 0)"},
    {"--tag-output", NULL, NULL, tag_output,
     .help = "start each line of output with its PE's number"},
    {"--timeout", NULL, "SECONDS", set_timeout,
     .help = "end the job after this long (or 5m, 1h), with status 124"},
    {"--no-checks", NULL, NULL, NULL, .clears = SIM_OPTION_CHECKS,
     .help = "no misuse checks and no deadlock reports", .reach = HOST_REACH_ALL},
    {"--no-shmem-ptr", NULL, NULL, NULL, .sets = SIM_OPTION_NO_POINTERS,
     .help = "shmem_ptr returns null for other PEs, as across a network"},
    {0},
};

const struct host_option *host_option_at(size_t index)
{
    const struct host_option *option = job_options;
    for (const struct host_tool *const *tool = host_tools;; option = (*tool++)->options) {
        for (; option && option->name; option++)
            if (index-- == 0)
                return option;
        if (!*tool)
            return NULL;
    }
}

bool host_option_matches(const struct host_option *option, const char *word)
{
    return host_same_name(option->name, word) ||
           (option->alias && host_same_name(option->alias, word));
}

const struct host_option *host_option_find(const char *word)
{
    const struct host_option *option = NULL;
    for (size_t i = 0; (option = host_option_at(i)) && !host_option_matches(option, word);)
        i++;
    return option;
}

bool host_option_is_for_compiler(const char *word)
{
    static const char *const names[] = {
        "--chip", "--hardware", "--no-hooks", "--race", "--static-libshmem", "-g", "-o"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (host_same_name(names[i], word))
            return true;
    return false;
}

bool host_option_refuse(const char *word, char error[SIM_ERROR_BYTES])
{
    if (host_option_is_for_compiler(word))
        return sim_error(error, "%s is an option of oshcc: build the program with it", word);
    return sim_error(error, "unknown option %s (see oshrun --help)", word);
}

bool host_option_apply(const struct host_option *option, struct host_request *request,
                       const char *word, char error[SIM_ERROR_BYTES])
{
    const int length = (int)strcspn(word, "=");
    const char *value = word[length] ? word + length + 1 : NULL;
    if (value && !option->value)
        return sim_error(error, "%s takes no value", option->name);
    if (!value && option->value)
        return sim_error(error, "%s needs a value: %s", word, option->value);
    request->options = (request->options | option->sets) & ~option->clears;
    char wanted[SIM_ERROR_BYTES];
    return !option->apply || option->apply(request, value, wanted) ||
           sim_error(error, "%.*s %.80s: %s", length, word, value ? value : "", wanted);
}

char *host_option_take(const struct host_option *option, char ***words)
{
    const char *first = *(*words)++;
    return option->value && !strchr(first, '=') && **words
               ? host_format("%s=%s", first, *(*words)++)
               : host_format("%s", first);
}

void host_options_add(struct host_request *request, char *word)
{
    HOST_APPEND(request->given, request->given_count) = word;
}

void host_options_free(struct host_request *request)
{
    while (request->given_count > 0)
        free(request->given[--request->given_count]);
    free(request->given);
    request->given = NULL;
    free(request->working_directory);
    request->working_directory = NULL;
}

const char *host_option_value(const struct host_request *request, const char *name)
{
    const struct host_option *option = host_option_find(name);
    for (size_t i = request->given_count; i-- > 0;)
        if (host_option_matches(option, request->given[i]))
            return option->value ? strchr(request->given[i], '=') + 1 : "";
    return NULL;
}
