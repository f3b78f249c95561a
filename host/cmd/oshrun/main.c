/* oshrun: reads the command line, and runs the job here or on a standing board. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/cmd/oshrun/remote.h"
#include "host/control/board_client.h"
#include "host/daemon/options.h"
#include "host/daemon/run.h"
#include "host/daemon/spawn.h"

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

static bool show_version(struct host_request *request, const char *value,
                         char error[SIM_ERROR_BYTES])
{
    (void)request, (void)value, (void)error;
    puts("oshrun (Epimesh) " PACKAGE_VERSION);
    exit(0);
}

static host_option_action show_help;

/* These act on oshrun itself, and are no part of the job. */
static const struct host_option own_options[] = {
    {"-x", NULL, "VAR[=VALUE]", export, "set an environment variable for the PEs", NULL},
    {"--version", "-V", NULL, show_version, "print the version", NULL},
    {"--help", "-h", NULL, show_help, "print this help", NULL},
    {0},
};

static void print_option(const struct host_option *option)
{
    char *usage =
        host_format("%s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "",
                    option->name, option->value ? option->value : "");
    printf("  %-22s %s\n", usage, option->help);
    free(usage);
}

static bool show_help(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    (void)request, (void)value, (void)error;
    puts("Usage: oshrun [OPTION]... PROGRAM [ARGUMENT]...\n"
         "Run an OpenSHMEM program on a virtual Epiphany mesh.\n\nOptions:");
    for (size_t i = 0; host_option_at(i); i++)
        print_option(host_option_at(i));
    for (const struct host_option *option = own_options; option->name; option++)
        print_option(option);
    exit(0);
}

/* Consumes one option and its value from the front of request->argv. */
static bool parse_option(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    const char *first = *request->argv;
    const struct host_option *own = own_options;
    while (own->name && !host_option_matches(own, first))
        own++;
    const struct host_option *option = own->name ? own : host_option_find(first);
    if (!option)
        return host_fail(error, "unknown option %s (see oshrun --help)", first);
    char *word = host_option_take(option, &request->argv);
    const bool applied = host_option_apply(option, request, word, error);
    if (option == own)
        free(word);
    else
        host_options_add(request, word);
    return applied;
}

/* They come first, so that the command line overrides them. */
static bool parse_environment(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    const char *text = getenv(SIM_OPTIONS_VARIABLE);
    char reason[SIM_ERROR_BYTES];
    wordexp_t words;
    bool good = host_options_split(text ? text : "", &words, reason);
    if (good) {
        for (request->argv = words.we_wordv; good && *request->argv;)
            good = parse_option(request, reason);
        wordfree(&words);
    }
    request->argv = request->command + 1;
    return good || host_fail(error, SIM_OPTIONS_VARIABLE ": %s", reason);
}

static bool parse_options(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    while (*request->argv && **request->argv == '-') {
        if (strcmp(*request->argv, "--") == 0) {
            request->argv++;
            break;
        }
        if (!parse_option(request, error))
            return false;
    }
    return *request->argv || host_fail(error, "no program to run (see oshrun --help)");
}

int main(int argc, char **argv)
{
    (void)argc;
    host_fill_standard_descriptors();
    struct host_request request = {.command = argv, .options = SIM_OPTION_CHECKS, .run = host_run};
    char error[SIM_ERROR_BYTES];
    int status = parse_environment(&request, error) && parse_options(&request, error)
                     ? host_find_program(request.argv[0], &request.path, error)
                     : SIM_EXIT_FAILURE;
    const char *board = host_board_name();
    if (status == 0) {
        host_options_bequeath(&request);
        status = board ? host_run_on_board(&request, board) : request.run(&request);
    } else {
        host_complain("%s", error);
    }
    host_options_free(&request);
    free(request.path);
    return status;
}
