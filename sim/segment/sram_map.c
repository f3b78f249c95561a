#include "sim/segment/sram_map.h"

#include <stdlib.h>
#include <string.h>

#include "sim/segment/chip.h"
#include "sim/util/elf.h"
#include "sim/util/hash.h"
#include "sim/util/size.h"
#include "sim/util/string.h"

#define SECTION_NAME ".epimesh.map"
#define FIRST_LINE "epimesh-map 1\n"

static const struct {
    const char *word, *description;
} kinds[SIM_PART_KINDS] = {
    [SIM_PART_CODE] = {"code", "the code and constants"},
    [SIM_PART_GLOBALS] = {"globals", "the globals"},
    [SIM_PART_PROGRAM] = {"program", "the code or globals"},
    [SIM_PART_MALLOC] = {"malloc", "malloc's memory"},
    [SIM_PART_BANK] = {"bank", "a bank's sections"},
    [SIM_PART_HEAP] = {"heap", "the symmetric heap"},
    [SIM_PART_GUARD] = {"guard", "the stack's guard"},
    [SIM_PART_STACK] = {"stack", "the stack"},
    [SIM_PART_SYMBOL] = {"symbol", "a symbol"},
    [SIM_PART_SECTION] = {"section", "a section"},
};

const char *sim_part_word(enum sim_part_kind kind)
{
    return kinds[kind].word;
}

const char *sim_part_description(enum sim_part_kind kind)
{
    return kinds[kind].description;
}

static uint32_t take_number(char **rest)
{
    const uint32_t number = (uint32_t)strtoul(*rest, rest, 0);
    *rest += strspn(*rest, " ");
    return number;
}

static void read_function(struct sim_chip_function *function, char *rest)
{
    function->site = take_number(&rest);
    function->frame_bytes = take_number(&rest);
    function->unseen_bytes = take_number(&rest);
    function->name = sim_take_word(&rest);
    function->unseen = rest;
}

static void read_call(struct sim_chip_call *call, char *rest)
{
    call->bytes = take_number(&rest);
    call->caller = sim_take_word(&rest);
    call->callee = sim_take_word(&rest);
    call->between = rest;
}

static void read_object(struct sim_object *object, char *rest)
{
    object->code_begin = take_number(&rest);
    object->code_end = take_number(&rest);
    object->base = take_number(&rest) % SIM_BASES;
    object->offset = take_number(&rest);
    object->bytes = take_number(&rest);
    object->on_chip = take_number(&rest);
}

static void read_part(struct sim_sram_map *map, const char *word, char *rest)
{
    const uint32_t begin = take_number(&rest), bytes = take_number(&rest);
    for (enum sim_part_kind kind = 0; kind < SIM_PART_KINDS; kind++)
        if (strcmp(word, kinds[kind].word) == 0 && begin <= SIM_SRAM_BYTES &&
            bytes <= SIM_SRAM_BYTES - begin)
            map->parts[map->count++] = (struct sim_part){kind, begin, begin + bytes, rest};
}

static void read_line(struct sim_sram_map *map, char *rest)
{
    const char *const line = sim_take_word(&rest);
    if (strcmp(line, "arena") == 0) {
        map->arena_bytes = take_number(&rest);
    } else if (strcmp(line, "calls") == 0) {
        map->stack_bytes = take_number(&rest);
        map->calls = rest;
    } else if (strcmp(line, "function") == 0) {
        read_function(&map->functions[map->function_count++], rest);
    } else if (strcmp(line, "call") == 0) {
        read_call(&map->chip_calls[map->call_count++], rest);
    } else if (strcmp(line, "object") == 0) {
        read_object(&map->objects[map->object_count++], rest);
    } else if (strcmp(line, "shared-struct") == 0) {
        map->shared_structs[map->shared_count++] = rest;
    } else if (strcmp(line, "struct") == 0) {
        map->structs[map->struct_count++] = rest;
    } else if (strcmp(line, "shifted") == 0) {
        const uint32_t bytes = take_number(&rest);
        if (!map->shift_bytes || bytes < map->shift_bytes) {
            map->shift_bytes = bytes;
            map->shifted_struct = rest;
        }
    } else if (strcmp(line, "inexact") == 0) {
        map->inexact = rest;
    } else if (strcmp(line, "too-large") == 0) {
        map->too_large = rest;
    } else if (strcmp(line, "unbuilt") == 0) {
        map->unbuilt = rest;
    } else {
        read_part(map, line, rest);
    }
}

bool sim_sram_map_read(struct sim_sram_map *map, const char *program)
{
    *map = (struct sim_sram_map){0};
    size_t bytes = 0;
    map->text = sim_elf_load(program, SECTION_NAME, &bytes);
    if (map->text && strncmp(map->text, FIRST_LINE, strlen(FIRST_LINE)) == 0) {
        size_t lines = 1;
        for (const char *at = map->text; *at; at++)
            lines += *at == '\n';
        map->parts = calloc(lines, sizeof *map->parts);
        map->structs = calloc(lines, sizeof *map->structs);
        map->shared_structs = calloc(lines, sizeof *map->shared_structs);
        map->objects = calloc(lines, sizeof *map->objects);
        map->functions = calloc(lines, sizeof *map->functions);
        map->chip_calls = calloc(lines, sizeof *map->chip_calls);
        map->hash = (uint32_t)sim_hash(0, map->text, strlen(map->text));
    }
    if (!map->parts || !map->structs || !map->shared_structs || !map->objects || !map->functions ||
        !map->chip_calls) {
        sim_sram_map_free(map);
        return false;
    }
    for (char *rest = map->text; rest;)
        read_line(map, strsep(&rest, "\n"));
    return true;
}

void sim_sram_map_free(struct sim_sram_map *map)
{
    free(map->text);
    free(map->parts);
    free(map->structs);
    free(map->shared_structs);
    free(map->objects);
    free(map->functions);
    free(map->chip_calls);
    *map = (struct sim_sram_map){0};
}

const struct sim_part *sim_sram_map_find(const struct sim_sram_map *map, enum sim_part_kind kind,
                                         uint32_t begin, uint32_t end)
{
    for (size_t i = 0; i < map->count; i++)
        if (map->parts[i].kind == kind && map->parts[i].begin < end && begin < map->parts[i].end)
            return &map->parts[i];
    return NULL;
}

struct sim_string sim_sram_map_say(const struct sim_sram_map *map, const struct sim_part *part,
                                   uint32_t begin, uint32_t end)
{
    const struct sim_part *const symbol =
        sim_sram_map_find(map, SIM_PART_SYMBOL, (uint32_t)size_max(begin, part->begin),
                          (uint32_t)size_min(end, part->end));
    return sim_format("%s%s%s (0x%x to 0x%x)", symbol ? symbol->name : "", symbol ? ", in " : "",
                      sim_part_description(part->kind), part->begin, part->end - 1);
}
