#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/sdk/utils/utils.h"

const char hal_daemon_path[] = "epimesh";

static const struct command {
    const char *name;
    int (*run)(char **words);
    const char *usage;
} commands[] = {
    {"e-loader", utils_load,
     "[-s|--start] PROGRAM [ROW COL [ROWS COLS]]\n"
     "Reset the board and load a workgroup, by default its first core alone. -s starts it."},
    {"e-read", utils_read,
     "[-v|-r] ROW COL ADDRESS [WORDS]\n"
     "Print words from a core's hexadecimal address, or from an offset in DRAM if -1 stands for\n"
     "ROW COL. -r prints only the values, and -v also the place."},
    {"e-write", utils_write,
     "[-v] ROW COL ADDRESS [VALUE]...\n"
     "Write hexadecimal words to a core's address, or to an offset in DRAM if -1 stands for\n"
     "ROW COL. With no values, read one a line from standard input, up to an empty line."},
    {"e-reset", utils_reset, "\nStop the cores and clear their registers. Memory stays."},
};

static const struct command *command = commands;

static void print_usage(FILE *to)
{
    fprintf(to,
            "Usage: %s %s\nThe board is the one that " HOST_BOARD_VARIABLE
            " names, or else `default`.\n",
            command->name, command->usage);
}

void utils_fail_with_usage(void)
{
    print_usage(stderr);
    exit(EXIT_FAILURE);
}

uint32_t utils_number(const char *what, const char *text, int base)
{
    char *end;
    const long long number = strtoll(text, &end, base);
    const long long least = base == 16 ? INT32_MIN : 0; /* a word may be written as -1 */
    if (end == text || end[strspn(end, " \t\r\n")] || number < least || number > UINT32_MAX)
        errx(EXIT_FAILURE, "%s is `%.*s`: give a %s number of at most 32 bits", what,
             (int)strcspn(text, "\r\n"), text, base == 16 ? "hexadecimal" : "decimal");
    return (uint32_t)number;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(program_invocation_short_name, commands[i].name) == 0)
            command = &commands[i];
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "-h") == 0 || strcmp(argv[i], "--help") == 0) {
            print_usage(stdout);
            return EXIT_SUCCESS;
        }
    return command->run(argv + 1);
}
