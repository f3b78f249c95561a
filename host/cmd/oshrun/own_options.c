/* The options that act on oshrun itself, and are no part of the job. */
#include <stdlib.h>
#include <string.h>

#include "host/cmd/oshrun/oshrun.h"
#include "host/util/util.h"

void host_export(const char *setting)
{
    const int length = (int)strcspn(setting, "=");
    char *name = host_format("%.*s", length, setting);
    if (setting[length] && setenv(name, setting + length + 1, 1) != 0)
        host_check_memory(NULL);
    free(name);
}

static bool export(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    (void)request;
    if (strcspn(value, "=") == 0)
        return sim_error(error, "expected VAR or VAR=VALUE");
    host_export(value);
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

static const struct host_option own_options[] = {
    {"-x", NULL, "VAR[=VALUE]", export, .help = "set an environment variable for the PEs"},
    {"--version", "-V", NULL, show_version, .help = "print the version"},
    {"--help", "-h", NULL, show_help, .help = "print this help"},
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
    puts("Usage: oshrun [OPTION]... PROGRAM [ARGUMENT]... [: -np N PROGRAM [ARGUMENT]...]...\n"
         "Run an OpenSHMEM program on a virtual Epiphany mesh.\n\nOptions:");
    for (size_t i = 0; host_option_at(i); i++)
        print_option(host_option_at(i));
    for (const struct host_option *option = own_options; option->name; option++)
        print_option(option);
    puts("\nIt also takes the flags of Open MPI's and MPICH's launchers: see oshrun(1).");
    exit(0);
}

const struct host_option *host_own_option_find(const char *word)
{
    const struct host_option *option = own_options;
    while (option->name && !host_option_matches(option, word))
        option++;
    return option->name ? option : NULL;
}
