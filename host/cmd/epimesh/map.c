/* epimesh map: where a program would lie in a core's SRAM on the chip. */
#include <stdio.h>
#include <string.h>

#include "host/cmd/epimesh/commands.h"
#include "host/util/util.h"
#include "sim/segment/chip.h"
#include "sim/segment/sram_map.h"

enum {
    BAR_COLUMNS = 64,
    COLUMN_BYTES = SIM_SRAM_BYTES / BAR_COLUMNS,
    BANKS = 4,
};

static const char letters[] = "CGPMBH|S"; /* in the order of enum sim_part_kind */

static const struct sim_part *largest_symbol(const struct sim_sram_map *map,
                                             const struct sim_part *part)
{
    const struct sim_part *largest = NULL;
    for (const struct sim_part *each = map->parts; each < map->parts + map->count; each++)
        if (each->kind == SIM_PART_SYMBOL && each->begin >= part->begin && each->end <= part->end &&
            (!largest || each->end - each->begin > largest->end - largest->begin))
            largest = each;
    return largest;
}

static void start_row(uint32_t begin, uint32_t end, char letter, const char *description)
{
    printf("0x%04x  0x%04x  %5u  %c %s", begin, end - 1, end - begin, letter, description);
}

static void show_part(const struct sim_sram_map *map, const struct sim_part *part)
{
    const struct sim_part *const symbol = largest_symbol(map, part);
    start_row(part->begin, part->end, letters[part->kind], sim_part_description(part->kind));
    if (part->kind == SIM_PART_STACK && map->calls)
        printf(": %s", map->calls);
    else if (symbol)
        printf("; the largest is %s (%u)", symbol->name, symbol->end - symbol->begin);
    putchar('\n');
}

static void show_table(const struct sim_sram_map *map)
{
    puts("From    To      Bytes  Holds");
    start_row(0, SIM_PROGRAM_AT, 'V', "the vectors and the loader's words\n");
    uint32_t taken_to = SIM_PROGRAM_AT;
    for (uint32_t address = 0; address < SIM_SRAM_BYTES; address++) {
        for (const struct sim_part *part = map->parts; part < map->parts + map->count; part++) {
            if (part->kind > SIM_PART_STACK || part->begin != address || part->end == address ||
                part->end <= SIM_PROGRAM_AT)
                continue;
            if (address > taken_to)
                start_row(taken_to, address, '.', "nothing\n");
            show_part(map, part);
            taken_to = part->end > taken_to ? part->end : taken_to;
        }
    }
    if (SIM_SRAM_BYTES - taken_to >= COLUMN_BYTES)
        start_row(taken_to, SIM_SRAM_BYTES, '.', "nothing\n");
}

/* The part that has most of a column's bytes, or '!' where the stack overlaps another. */
static char letter_at(const struct sim_sram_map *map, uint32_t begin)
{
    const uint32_t end = begin + COLUMN_BYTES;
    const struct sim_part *const stack = sim_sram_map_find(map, SIM_PART_STACK, begin, end);
    char letter = '.';
    uint32_t most = 0;
    for (enum sim_part_kind kind = 0; kind <= SIM_PART_STACK; kind++) {
        const struct sim_part *const part = sim_sram_map_find(map, kind, begin, end);
        if (!part)
            continue;
        if (stack && part != stack && part->end > stack->begin && part->begin < stack->end)
            return '!';
        const uint32_t bytes =
            (part->end < end ? part->end : end) - (part->begin > begin ? part->begin : begin);
        if (bytes > most) {
            most = bytes;
            letter = letters[kind];
        }
    }
    return letter;
}

static void show_bar(const struct sim_sram_map *map)
{
    putchar('\n');
    for (uint32_t address = 0; address < SIM_SRAM_BYTES; address += COLUMN_BYTES)
        putchar(letter_at(map, address));
    putchar('\n');
    for (int bank = 0; bank < BANKS; bank++)
        printf("0x%04x%*s", bank * SIM_SRAM_BYTES / BANKS,
               bank + 1 < BANKS ? BAR_COLUMNS / BANKS - (int)strlen("0x0000") : 0, "");
    putchar('\n');
}

bool host_map(struct host_inventory *inventory, char **words, char error[SIM_ERROR_BYTES])
{
    (void)inventory;
    struct sim_sram_map map;
    if (sim_chip_of_program(words[0], error) == SIM_CHIP_NONE)
        return false;
    if (!sim_sram_map_read(&map, words[0]))
        return sim_error(error, "%s has no map: link it again, from C and without EPIMESH_TWIN=off",
                         words[0]);
    if (map.too_large)
        printf("The program %s.\n", map.too_large);
    if (map.unbuilt)
        printf("The program does not build for the chip: %s.\n", map.unbuilt);
    if (map.inexact)
        printf("These are only lower bounds, because %s.\n", map.inexact);
    show_table(&map);
    show_bar(&map);
    sim_sram_map_free(&map);
    return true;
}
