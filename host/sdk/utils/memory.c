/* e-read and e-write. They print in the eSDK's formats, which scripts parse. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/sdk/utils/utils.h"

struct place {
    bool is_verbose, is_raw, is_dram;
    uint32_t row, col, address;
    union {
        e_epiphany_t core;
        e_mem_t dram;
    } device;
};

/* Returns the words that follow the address. */
static char **parse_place(char **words, struct place *place)
{
    *place = (struct place){0};
    for (; *words && (strcmp(*words, "-v") == 0 || strcmp(*words, "-r") == 0); words++) {
        place->is_verbose = (*words)[1] == 'v';
        place->is_raw = !place->is_verbose;
    }
    place->is_dram = *words && strcmp(*words, "-1") == 0;
    if (!words[0] || !words[1] || (!place->is_dram && !words[2]))
        utils_fail_with_usage();
    if (place->is_dram) {
        words++;
    } else {
        place->row = utils_number("ROW", *words++, 10);
        place->col = utils_number("COL", *words++, 10);
    }
    place->address = utils_number("ADDRESS", *words++, 16) & ~(uint32_t)(sizeof(uint32_t) - 1);
    return words;
}

static void open_place(struct place *place, const char *action)
{
    utils_join_board();
    if (E_OK != (place->is_dram ? e_alloc(&place->device.dram, 0, e_platform.emem->size)
                                : e_open(&place->device.core, place->row, place->col, 1, 1)))
        exit(EXIT_FAILURE);
    if (place->is_verbose && place->is_dram)
        printf("%s external memory buffer at offset 0x%x.\n", action, place->address);
    else if (place->is_verbose)
        printf("%s core (%u,%u) at offset 0x%x.\n", action, place->row, place->col, place->address);
}

int utils_read(char **words)
{
    static struct place place; /* open until the process ends */
    words = parse_place(words, &place);
    if (words[0] && words[1])
        utils_fail_with_usage();
    uint32_t left = *words ? utils_number("WORDS", *words, 10) : 1;
    if (!utils_has_board())
        errx(EXIT_FAILURE,
             "no board is running, and a host's private one ends with it: start one with "
             "`epimesh daemon &`, and run hosts with " HOST_BOARD_VARIABLE "=default");
    open_place(&place, "Reading from");
    for (uint32_t value; left > 0; left--, place.address += sizeof value) {
        if (e_read(&place.device, 0, 0, (e_off_t)place.address, &value, sizeof value) == E_ERR)
            return EXIT_FAILURE;
        if (!place.is_raw)
            printf("[0x%08x] = ", place.address);
        printf("0x%08x\n", value);
    }
    return EXIT_SUCCESS;
}

static void write_word(struct place *place, uint32_t value, bool is_shown)
{
    if (e_write(&place->device, 0, 0, (e_off_t)place->address, &value, sizeof value) == E_ERR)
        exit(EXIT_FAILURE);
    if (is_shown)
        printf("[0x%08x] = 0x%08x\n", place->address, value);
    place->address += sizeof value;
}

static void write_lines(struct place *place)
{
    const bool prompts = isatty(STDIN_FILENO);
    char *line = NULL;
    for (size_t room = 0;;) {
        if (prompts)
            fprintf(stderr, "[0x%08x] = ", place->address);
        if (getline(&line, &room, stdin) < 0 || !line[strspn(line, " \t\r\n")])
            break;
        write_word(place, utils_number("VALUE", line, 16), !prompts);
    }
    free(line);
}

int utils_write(char **words)
{
    static struct place place; /* open until the process ends */
    words = parse_place(words, &place);
    for (char **word = words; *word; word++) /* a mistyped one writes nothing */
        utils_number("VALUE", *word, 16);
    if (!utils_has_board())
        utils_start_board();
    open_place(&place, "Writing to");
    if (!*words)
        write_lines(&place);
    for (; *words; words++)
        write_word(&place, utils_number("VALUE", *words, 16), true);
    return EXIT_SUCCESS;
}
