/* Whether an address that is misaligned natively would be on the chip: see host/twin/objects.c. */
#include <unwind.h>

#include "sim/chip/exact.h"
#include "sim/chip/twin/twin.h"

enum {
    DWARF_EBP = 5
};

struct search {
    uintptr_t address;
    size_t alignment;
    bool is_aligned;
    uintptr_t code, bases[SIM_BASES]; /* of the frame that is being looked at */
};

static void look_at_frame(struct search *search)
{
    for (const struct sim_object *object = sim_twin.objects;
         object < sim_twin.objects + sim_twin.object_count; object++) {
        const uintptr_t offset = search->address - (search->bases[object->base] + object->offset);
        const bool is_live = object->base == SIM_BASE_NONE || (search->code > object->code_begin &&
                                                               search->code <= object->code_end);
        if (is_live && offset < object->bytes &&
            (object->on_chip + offset) % search->alignment == 0)
            search->is_aligned = true;
    }
}

/* The unwinder gives a frame's stack pointer, which is the CFA of the frame before. */
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *argument)
{
    struct search *const search = argument;
    search->bases[SIM_BASE_CFA] = _Unwind_GetCFA(context);
    look_at_frame(search);
    search->code = _Unwind_GetIP(context);
    search->bases[SIM_BASE_ESP] = _Unwind_GetCFA(context);
    search->bases[SIM_BASE_EBP] = _Unwind_GetGR(context, DWARF_EBP);
    return search->is_aligned ? _URC_NORMAL_STOP : _URC_NO_REASON;
}

bool sim_twin_is_aligned(uintptr_t address, size_t alignment)
{
    /* Another core's variables lie at the same offsets. */
    struct search search = {.address = address % SIM_WINDOW_BYTES, .alignment = alignment};
    if (address >= SIM_DRAM_ADDRESS && address - SIM_DRAM_ADDRESS < SIM_DRAM_BYTES)
        search.address = address;
    look_at_frame(&search);
    if (!search.is_aligned && search.address >= SIM_STACK_AT && sim_twin.object_count > 0)
        _Unwind_Backtrace(visit, &search);
    return search.is_aligned;
}

const char *sim_twin_may_align(uintptr_t address)
{
    uint32_t slot;
    const bool in_variable =
        sim_exact_slot_of(address, &slot) && sim_exact_offset(address) >= SIM_SRAM_BYTES;
    return !in_variable && sim_twin.shift_bytes && address % sim_twin.shift_bytes == 0
               ? sim_twin.shifted_struct
               : NULL;
}
