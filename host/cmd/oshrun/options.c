#include "host/cmd/oshrun/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/tools/profile/profile.h"
#include "host/tools/seed/seed.h"
#include "host/util/util.h"

static bool set_pes(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    uint64_t pes = 0;
    if (!host_parse_number(value, 1, SIM_MAX_PES, &pes))
        return host_fail(error, "expected a number of PEs from 1 to %d", SIM_MAX_PES);
    request->pes = (uint32_t)pes;
    return true;
}

static bool set_mesh(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    if (!host_parse_pair(value, "xX", SIM_MAX_PES, &request->rows, &request->cols) ||
        request->rows * request->cols == 0 || request->rows * request->cols > SIM_MAX_PES)
        return host_fail(error, "expected ROWSxCOLS, such as 4x4, with 1 to %d cores in all",
                         SIM_MAX_PES);
    return true;
}

/* The cores get oshrun's own environment, where the daemon also reads the heap's size. */
static bool export(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    (void)request;
    const int length = (int)strcspn(value, "=");
    if (length == 0)
        return host_fail(error, "expected VAR or VAR=VALUE");
    char *name = host_format("%.*s", length, value);
    const bool done = value[length] == '\0' || setenv(name, value + length + 1, 1) == 0;
    free(name);
    return done || host_fail(error, "out of memory");
}

static bool set_input(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    uint64_t pe = 0;
    if (!host_parse_number(value, 0, SIM_MAX_PES - 1, &pe))
        return host_fail(error, "expected a PE's number");
    request->input_pe = (uint32_t)pe;
    return true;
}

static bool tag_output(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    (void)value, (void)error;
    request->tags_output = true;
    return true;
}

static bool set_timeout(struct host_request *request, const char *value,
                        char error[SIM_ERROR_BYTES])
{
    char *end = NULL;
    const double seconds = strtod(value, &end);
    if (*end != '\0' || !(seconds > 0 && seconds < 1e12))
        return host_fail(error, "expected a number of seconds above 0");
    request->timeout_ms = seconds < 0.001 ? 1 : (uint64_t)(seconds * 1000 + 0.001);
    return true;
}

static bool no_checks(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    (void)value, (void)error;
    request->options &= ~(uint32_t)SIM_OPTION_CHECKS;
    return true;
}

static bool debug(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    (void)error;
    request->debugged = value;
    return true;
}

static bool show_version(struct host_request *request, const char *value,
                         char error[SIM_ERROR_BYTES])
{
    (void)request, (void)value, (void)error;
    puts("oshrun (Epimesh) " PACKAGE_VERSION);
    exit(0);
}

static host_option_action show_help;

static const struct option {
    const char *name, *alias, *value;
    host_option_action *apply;
    const char *help;
} options[] = {
    {"-np", "-n", "N", set_pes, "run N PEs, from 1 to 4096 (default: 16, or the whole mesh)"},
    {"--mesh", NULL, "RxC", set_mesh, "use R rows and C columns (default: nearly square)"},
    {"-x", NULL, "VAR[=VALUE]", export, "set an environment variable for the PEs"},
    {"--stdin", NULL, "PE", set_input, "give standard input to this PE (default: 0)"},
    {"--tag-output", NULL, NULL, tag_output, "start each line of output with its PE's number"},
    {"--timeout", NULL, "SECONDS", set_timeout, "end the job after this long, with status 124"},
    {"--no-checks", NULL, NULL, no_checks, "no misuse checks and no deadlock reports"},
    {"--gdb", NULL, "PE|ROW,COL|all", debug, "run gdb on this PE, or on all, stopped at main"},
    {"--seed", NULL, "N", host_seed_option, "run one PE at a time, with late delivery, repeatably"},
    {"--explore", NULL, "COUNT", host_explore_option, "try COUNT seeds, until one fails"},
    {"--profile", NULL, "DIR", host_profile_option, "write a report of the mesh's traffic in DIR"},
    {"--version", "-V", NULL, show_version, "print the version"},
    {"--help", "-h", NULL, show_help, "print this help"},
};

static const struct option *const options_end = options + sizeof options / sizeof *options;

static bool show_help(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    (void)request, (void)value, (void)error;
    puts("Usage: oshrun [OPTION]... PROGRAM [ARGUMENT]...\n"
         "Run an OpenSHMEM program on a virtual Epiphany mesh.\n\nOptions:");
    for (const struct option *option = options; option < options_end; option++) {
        char *usage =
            host_format("%s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "",
                        option->name, option->value ? option->value : "");
        printf("  %-22s %s\n", usage, option->help);
        free(usage);
    }
    exit(0);
}

static bool is_named(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

/* Consumes one option and its value from `*words`. */
static bool parse_option(struct host_request *request, char ***words, char error[SIM_ERROR_BYTES])
{
    const char *word = *(*words)++;
    const size_t length = strcspn(word, "=");
    const struct option *option = options;
    while (option < options_end && !is_named(option->name, word, length) &&
           !is_named(option->alias, word, length))
        option++;
    if (option == options_end)
        return host_fail(error, "unknown option %s (see oshrun --help)", word);

    const char *value = word[length] ? word + length + 1 : NULL;
    if (value && !option->value)
        return host_fail(error, "%s takes no value", option->name);
    if (!value && option->value) {
        if (!**words)
            return host_fail(error, "%s needs a value: %s", word, option->value);
        value = *(*words)++;
    }
    char wanted[SIM_ERROR_BYTES];
    return option->apply(request, value, wanted) ||
           host_fail(error, "%.*s %.80s: %s", (int)length, word, value ? value : "", wanted);
}

bool host_options_parse(struct host_request *request, char **argv, char error[SIM_ERROR_BYTES])
{
    request->command = argv;
    char **words = argv + 1;
    while (*words && **words == '-') {
        if (strcmp(*words, "--") == 0) {
            words++;
            break;
        }
        if (!parse_option(request, &words, error))
            return false;
    }
    request->argv = words;
    return *words || host_fail(error, "no program to run (see oshrun --help)");
}
