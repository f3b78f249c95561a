/*
 * Where a program would lie in a core's SRAM on the chip. The twin build (host/twin) keeps this in
 * the native program's section .epimesh.map, as the line "epimesh-map 1" and then these:
 *
 *   KIND BEGIN BYTES [NAME]   a part of SRAM; the kinds are below
 *   arena BYTES               what malloc has
 *   calls BYTES TEXT          the deepest chain of direct calls, with each frame's bytes
 *   function SITE FRAME UNSEEN NAME TEXT     see struct sim_chip_function
 *   call BYTES CALLER CALLEE TEXT            see struct sim_chip_call
 *   struct TEXT               a struct's layout; see host/twin/structs.h
 *   shared-struct NAME TEXT   how one that matters differs natively; tabs part the lines
 *   object NUMBER...          see struct sim_object
 *   shifted BYTES NAME        the chip moves this struct's arrays of char by a multiple of so many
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

#include "sim/util/string.h"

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

/*
 * A function that the chip has, and that natively calls its entry hook with the return address
 * `site`. The start-up code's is 0. Its unseen calls are those that natively enter no hook. A
 * static function's name ends with "@" and the number of its unit.
 */
struct sim_chip_function {
    uint32_t site, frame_bytes, unseen_bytes;
    const char *name, *unseen;
};

/* A call that the chip makes, with the unseen frames between the two. "*" is any pointer. */
struct sim_chip_call {
    uint32_t bytes;
    const char *caller, *callee, *between;
};

enum sim_base {
    SIM_BASE_NONE,
    SIM_BASE_CFA,
    SIM_BASE_ESP,
    SIM_BASE_EBP,
    SIM_BASES
};

/* A native array or struct, or a member of one, and its address on the chip modulo 8. */
struct sim_object {
    uint32_t code_begin, code_end; /* the function in whose frame it is */
    uint32_t base, offset;         /* from an enum sim_base */
    uint32_t bytes, on_chip;
};

/* Zeroed, it knows nothing. A text that the program lacks is null. */
struct sim_sram_map {
    char *text;
    struct sim_part *parts;
    const char **structs, **shared_structs;
    struct sim_object *objects;
    struct sim_chip_function *functions;
    struct sim_chip_call *chip_calls;
    size_t count, struct_count, shared_count, object_count, function_count, call_count;
    uint32_t hash, arena_bytes, stack_bytes;
    uint32_t shift_bytes; /* the least of any, or 0 */
    const char *shifted_struct;
    const char *calls, *inexact, *too_large, *unbuilt;
};

/* False, leaving it zeroed, if the program has no map of this version. */
bool sim_sram_map_read(struct sim_sram_map *map, const char *program);
void sim_sram_map_free(struct sim_sram_map *map);

/* The first part that has any of the addresses from `begin` to before `end`, or null. */
const struct sim_part *sim_sram_map_find(const struct sim_sram_map *map, enum sim_part_kind kind,
                                         uint32_t begin, uint32_t end);

/* "table, in the globals (0x3f0 to 0x32cf)", with the first symbol among these addresses. */
struct sim_string sim_sram_map_say(const struct sim_sram_map *map, const struct sim_part *part,
                                   uint32_t begin, uint32_t end);

/* "heap" */
const char *sim_part_word(enum sim_part_kind kind);

/* "the symmetric heap" */
const char *sim_part_description(enum sim_part_kind kind);

#endif
