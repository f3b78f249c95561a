/*
 * Where a program would lie in a core's SRAM on the chip. The twin build (host/twin) keeps this in
 * the native program's section .epimesh.map, as the line "epimesh-map 1" and then these:
 *
 *   KIND BEGIN BYTES [NAME]   a part of SRAM; the kinds are below
 *   arena BYTES               what malloc has
 *   calls BYTES TEXT          the deepest chain of calls, with each frame's bytes
 *   struct TEXT               a struct's layout; see host/twin/structs.h
 *   uses-end                  the program looks for free SRAM at `end`, which is lower natively
 *   inexact TEXT              why there are only lower bounds
 *   too-large TEXT            how the twin does not fit
 *   unbuilt TEXT              the error of the cross compiler or its linker
 *
 * A reader skips any other line.
 */
#ifndef SIM_SEGMENT_SRAM_MAP_H
#define SIM_SEGMENT_SRAM_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum sim_part_kind {
    SIM_PART_CODE,
    SIM_PART_GLOBALS,
    SIM_PART_PROGRAM, /* a lower bound: code or globals */
    SIM_PART_MALLOC,
    SIM_PART_BANK,
    SIM_PART_HEAP,
    SIM_PART_GUARD,
    SIM_PART_STACK,
    /* These lie within the others. */
    SIM_PART_SYMBOL,
    SIM_PART_SECTION, /* one that the native program has in SRAM */
    SIM_PART_KINDS
};

struct sim_part {
    enum sim_part_kind kind;
    uint32_t begin, end;
    const char *name;
};

/* Zeroed, it knows nothing. A text that the program lacks is null. */
struct sim_sram_map {
    char *text;
    struct sim_part *parts;
    const char **structs;
    size_t count, struct_count;
    uint32_t arena_bytes, stack_bytes;
    bool uses_end;
    const char *calls, *inexact, *too_large, *unbuilt;
};

/* False, leaving it zeroed, if the program has no map of this version. */
bool sim_sram_map_read(struct sim_sram_map *map, const char *program);
void sim_sram_map_free(struct sim_sram_map *map);

/* The first part that has any of the addresses from `begin` to before `end`, or null. */
const struct sim_part *sim_sram_map_find(const struct sim_sram_map *map, enum sim_part_kind kind,
                                         uint32_t begin, uint32_t end);

/* "the symmetric heap" */
const char *sim_part_description(enum sim_part_kind kind);

#endif
