/*
 * The chip aligns most arrays and structs more than x86 does, so a cast of one can be misaligned
 * here and not there. This lists them for sim/chip/twin/alignment.c.
 */
#include <dwarf.h>
#include <stdlib.h>

#include "host/twin/structs.h"
#include "sim/segment/sram_map.h"

enum {
    ALIGNMENT = 8,
    MOST_ELEMENTS = 4096, /* of an array of structs */
    DWARF_ESP = 4,
    DWARF_EBP = 5,
};

static bool only_operation(Dwarf_Die *die, unsigned name, Dwarf_Op *operation)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_getlocation(dwarf_attr(die, name, &attribute), &operations, &count) != 0 ||
        count != 1)
        return false;
    *operation = *operations;
    return true;
}

static bool locate(struct host_declaration *variable, struct sim_object *object)
{
    Dwarf_Op place, frame;
    if (!only_operation(&variable->die, DW_AT_location, &place))
        return false;
    *object = (struct sim_object){.base = SIM_BASE_NONE, .offset = (uint32_t)place.number};
    if (place.atom == DW_OP_addr)
        return true;
    Dwarf_Addr begin, end;
    if (!variable->code.addr || dwarf_lowpc(&variable->code, &begin) != 0 ||
        dwarf_highpc(&variable->code, &end) != 0 ||
        !only_operation(&variable->code, DW_AT_frame_base, &frame))
        return false;
    object->code_begin = (uint32_t)begin;
    object->code_end = (uint32_t)end;
    const uint8_t base = place.atom == DW_OP_fbreg ? frame.atom : place.atom;
    if (base == DW_OP_call_frame_cfa)
        object->base = SIM_BASE_CFA;
    else if (base == DW_OP_reg0 + DWARF_ESP || base == DW_OP_breg0 + DWARF_ESP)
        object->base = SIM_BASE_ESP;
    else if (base == DW_OP_reg0 + DWARF_EBP || base == DW_OP_breg0 + DWARF_EBP)
        object->base = SIM_BASE_EBP;
    return object->base != SIM_BASE_NONE;
}

static uint32_t bytes_of(Dwarf_Die *type)
{
    Dwarf_Word bytes;
    return dwarf_aggregate_size(type, &bytes) == 0 ? (uint32_t)bytes : 0;
}

static void write_object(const struct sim_object *object, uint32_t bytes, FILE *out)
{
    if (object->base != SIM_BASE_NONE || (object->offset - object->on_chip) % ALIGNMENT)
        fprintf(out, "object %u %u %u %u %u %u\n", object->code_begin, object->code_end,
                object->base, object->offset, bytes, object->on_chip % ALIGNMENT);
}

/* The members that the chip has moved, each with its place in the whole variable. */
static void write_moved(struct sim_object object, uint32_t shift, Dwarf_Die *native,
                        Dwarf_Die *twin, FILE *out)
{
    Dwarf_Die one, other, here, there;
    if (shift % ALIGNMENT && bytes_of(native) > 1)
        write_object(&object, bytes_of(native), out);
    if (dwarf_tag(native) == DW_TAG_array_type && host_type_of(native, &here) &&
        host_type_of(twin, &there) && host_type_is_struct(&here)) {
        const uint32_t each = bytes_of(&here);
        for (uint32_t i = 0; each > 0 && i < bytes_of(native) / each && i < MOST_ELEMENTS; i++) {
            write_moved(object, i * (bytes_of(&there) - each), &here, &there, out);
            object.offset += each;
            object.on_chip += bytes_of(&there);
        }
    }
    for (bool more = host_type_is_struct(native) && host_type_first_member(native, &one) &&
                     host_type_first_member(twin, &other);
         more; more = host_type_next_member(&one) && host_type_next_member(&other)) {
        struct sim_object member = object;
        member.offset += host_member_offset(&one);
        member.on_chip += host_member_offset(&other);
        if (host_type_of(&one, &here) && host_type_of(&other, &there))
            write_moved(member, host_member_offset(&other) - host_member_offset(&one), &here,
                        &there, out);
    }
}

static bool has_bytes(Dwarf_Die *type)
{
    Dwarf_Die member, inner;
    if (dwarf_tag(type) == DW_TAG_array_type)
        return host_type_of(type, &inner) && (bytes_of(&inner) == 1 || has_bytes(&inner));
    for (bool more = host_type_is_struct(type) && host_type_first_member(type, &member); more;
         more = host_type_next_member(&member))
        if (host_type_of(&member, &inner) && has_bytes(&inner))
            return true;
    return false;
}

/* The bits in which the chip changes the address of an array of char in these structs. */
static uint32_t shifts_of(Dwarf_Die *native, Dwarf_Die *twin)
{
    uint32_t shifts = bytes_of(twin) - bytes_of(native);
    Dwarf_Die one, other, type;
    for (bool more = host_type_first_member(native, &one) && host_type_first_member(twin, &other);
         more; more = host_type_next_member(&one) && host_type_next_member(&other))
        if (host_type_of(&one, &type) && has_bytes(&type))
            shifts |= host_member_offset(&other) - host_member_offset(&one);
    return shifts % ALIGNMENT;
}

/* Such a struct may also lie in a block, or at a literal address, where nothing tells its type. */
static void write_shifted(const struct host_program *native, const struct host_program *twin,
                          FILE *out)
{
    for (size_t i = 0; i < native->count; i++) {
        struct host_declaration *const each = &native->declarations[i];
        const bool is_tag = host_type_is_struct(&each->die);
        Dwarf_Die here = each->die, there;
        if ((!is_tag && (dwarf_tag(&here) != DW_TAG_typedef || !host_type_of(&each->die, &here))) ||
            !host_type_is_struct(&here) || !host_type_is_users(&here) || !has_bytes(&here))
            continue;
        char *const name = host_format("%s%s", is_tag ? "struct:" : "", each->name);
        struct host_declaration *const same = host_program_find(twin, each->function, name);
        free(name);
        if (!same || dwarf_peel_type(&same->die, &there) != 0 || bytes_of(&there) == 0)
            continue;
        const uint32_t shifts = shifts_of(&here, &there);
        if (shifts)
            fprintf(out, "shifted %u %s\n", shifts & -shifts, each->name);
    }
}

void host_objects_list(const struct host_program *native, const struct host_program *twin,
                       FILE *out)
{
    for (size_t i = 0; i < native->count; i++) {
        struct host_declaration *const variable = &native->declarations[i];
        struct sim_object object;
        Dwarf_Die type, twin_type;
        if (!locate(variable, &object) || !host_type_of(&variable->die, &type) ||
            (dwarf_tag(&type) != DW_TAG_array_type && !host_type_is_struct(&type)))
            continue;
        /* The chip's frames are aligned. What the twin does not place is taken to be, too. */
        struct host_declaration *const same =
            host_program_find(twin, variable->function, variable->name);
        Dwarf_Op place;
        if (same && only_operation(&same->die, DW_AT_location, &place))
            object.on_chip = (uint32_t)place.number;
        write_object(&object, bytes_of(&type), out);
        if (same && host_type_of(&same->die, &twin_type))
            write_moved(object, 0, &type, &twin_type, out);
    }
    write_shifted(native, twin, out);
}
