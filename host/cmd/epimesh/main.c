/* epimesh: looks into running jobs. */
#include <stdio.h>
#include <string.h>

#include "host/cmd/epimesh/commands.h"
#include "host/daemon/options.h"
#include "host/daemon/stack.h"
#include "host/util/util.h"

static const struct subcommand {
    const char *name, *arguments;
    size_t least, most;
    host_subcommand *run;
    const char *help;
} subcommands[] = {
    {"ps", "[--list] [JOB]", 0, 2, host_ps, "show each core's state and pid"},
    {"where", "[JOB]", 0, 1, host_where, "show what each PE waits for, or its stack"},
    {"gdb", "[JOB] PE|all", 1, 2, host_gdb, "attach gdb to a PE, or to all"},
    {"peek", "[JOB] PE SYMBOL|ADDRESS [BYTES]", 2, 4, host_peek, "show a PE's memory or registers"},
    {"map", "PROGRAM", 1, 1, host_map, "show where it would lie in a core's SRAM"},
    {"stop", "[JOB]", 0, 1, host_stop, "end a job"},
    {"daemon", "[--chip=e16|e64] [NAME]", 0, 3, host_daemon, "keep a board for EPIMESH_BOARD=NAME"},
    {"untrace", "PID", 1, 1, host_untrace, NULL}, /* for our gdb commands */
};

static const struct subcommand *const subcommands_end =
    subcommands + sizeof subcommands / sizeof *subcommands;

static void show_help(void)
{
    puts("Usage: epimesh COMMAND [ARGUMENT]...\nLook into your running jobs.\n\nCommands:");
    for (const struct subcommand *each = subcommands; each < subcommands_end; each++)
        if (each->help)
            printf("  %s %-*s %s\n", each->name, 37 - (int)strlen(each->name), each->arguments,
                   each->help);
    puts("\nJOB is the number that ps shows, a PE's pid or the program's name, and can be left\n"
         "out if only one job is running. PE is a number, or ROW,COL. On a chip, SYMBOL\n"
         "may be a register's name, or `registers` for all.");
}

static bool asks_for_help(const char *word)
{
    return word && (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0);
}

static bool check_for_strays(char **words, char error[SIM_ERROR_BYTES])
{
    const bool takes_chip = strcmp(*words, "daemon") == 0;
    for (; *words; words++)
        if (host_option_find(*words))
            return sim_error(error, "%s is an option of oshrun, which starts jobs", *words);
        else if (host_option_is_for_compiler(*words) && !takes_chip)
            return host_option_refuse(*words, error);
    return true;
}

static bool run(char **words, char error[SIM_ERROR_BYTES])
{
    const size_t count = host_count_words(words);
    if (count == 0)
        return sim_error(error, "no command (see epimesh --help)");
    if (asks_for_help(words[0]) || asks_for_help(words[1]) || strcmp(words[0], "help") == 0) {
        show_help();
        return true;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("epimesh (Epimesh) " PACKAGE_VERSION);
        return true;
    }
    if (!check_for_strays(words, error))
        return false;
    const struct subcommand *command = subcommands;
    while (command < subcommands_end && strcmp(command->name, words[0]) != 0)
        command++;
    if (command == subcommands_end)
        return sim_error(error, "unknown command %s (see epimesh --help)", words[0]);
    if (count - 1 < command->least || count - 1 > command->most)
        return sim_error(error, "usage: epimesh %s %s", command->name, command->arguments);
    struct host_inventory inventory = {0};
    const bool done = command->run(&inventory, words + 1, error);
    host_inventory_free(&inventory);
    return done;
}

static int run_and_report(void *words)
{
    char error[SIM_ERROR_BYTES] = "cannot write to standard output";
    const bool done = run(words, error);
    if (fflush(stdout) == 0 && done)
        return 0;
    host_complain("%s", error);
    return SIM_EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    host_fill_standard_descriptors();
    return host_run_with_stack(run_and_report, argv + (argc > 0));
}
