/* e-loader and e-reset. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/sdk/utils/utils.h"

static bool is_option(const char *word, const char *brief, const char *full)
{
    return strcmp(word, brief) == 0 || strcmp(word, full) == 0;
}

int utils_load(char **words)
{
    e_bool_t start = E_FALSE;
    int operands = 0;
    for (int i = 0; words[i]; i++)
        if (is_option(words[i], "-s", "--start"))
            start = E_TRUE;
        else if (*words[i] != '-')
            words[operands++] = words[i];
        else if (!is_option(words[i], "-r", "--reset")) /* it always resets */
            utils_fail_with_usage();
    if (operands != 1 && operands != 3 && operands != 5)
        utils_fail_with_usage();
    const unsigned row = operands > 1 ? utils_number("ROW", words[1], 10) : 0;
    const unsigned col = operands > 1 ? utils_number("COL", words[2], 10) : 0;
    const unsigned rows = operands > 3 ? utils_number("ROWS", words[3], 10) : 1;
    const unsigned cols = operands > 3 ? utils_number("COLS", words[4], 10) : 1;
    char error[SIM_ERROR_BYTES];
    if (sim_chip_of_program(words[0], error) == SIM_CHIP_NONE)
        errx(EXIT_FAILURE, "%s", error);

    if (!utils_has_board())
        utils_start_board();
    utils_join_board();
    e_epiphany_t group;
    if (e_open(&group, row, col, rows, cols) != E_OK || e_reset_system() != E_OK)
        return EXIT_FAILURE;
    printf("Loading program \"%s\" on cores (%u,%u)-(%u,%u)\n", words[0], row, col, row + rows - 1,
           col + cols - 1);
    fflush(stdout);
    const int loaded = e_load_group(words[0], &group, 0, 0, rows, cols, start);
    e_close(&group);
    return e_finalize() == E_OK && loaded == E_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int utils_reset(char **words)
{
    if (*words)
        utils_fail_with_usage();
    if (!utils_has_board())
        return EXIT_SUCCESS; /* the next host starts a fresh one */
    utils_join_board();
    return e_reset_system() == E_OK && e_finalize() == E_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
