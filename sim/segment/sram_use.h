/*
 * What would lie where in a core's SRAM on the chip, as its program runs. The core publishes its
 * twin's map and the depth of its stack. Whoever uses a literal address in it, be that the core,
 * another or the host, claims those bytes.
 */
#ifndef SIM_SEGMENT_SRAM_USE_H
#define SIM_SEGMENT_SRAM_USE_H

#include "sim/segment/chip.h"
#include "sim/segment/sram_map.h"
#include "sim/util/atomic.h"

enum {
    SIM_SRAM_USE_AT = SIM_PROGRESS_AT + 0x300,
    SIM_SRAM_PASSES_AT = SIM_STACK_END, /* SRAM's half of the table in sim/chip/filter.h */
    SIM_SRAM_USE_PARTS = 32,
    SIM_SRAM_HOST = UINT16_MAX, /* in place of a slot */
};

/* The last byte that somebody has claimed, with the return address at which a core did so. */
union sim_sram_claim {
    struct {
        uint16_t end, slot;
        uint32_t site;
    };
    sim_u64 whole;
};

/* In each window. Zeroed, it knows nothing. */
struct sim_sram_use {
    union sim_sram_claim highest; /* below the stack */
    uint32_t program;             /* a hash of its map */
    uint32_t stack_floor, stack_top;
    uint32_t passes_end; /* the core's table lets no higher offset pass */
    uint32_t count;
    struct sim_used_part {
        uint16_t kind, begin, end; /* an enum sim_part_kind, but no symbol and not the stack */
    } parts[SIM_SRAM_USE_PARTS];
};

_Static_assert(SIM_SRAM_USE_AT + sizeof(struct sim_sram_use) <= SIM_REGISTERS_AT, "it must fit");

/* Copies a part, and is false if there is no such part or it makes no sense. */
static inline bool sim_sram_use_part(const struct sim_sram_use *use, uint32_t index,
                                     struct sim_part *part)
{
    if (index >= SIM_SRAM_USE_PARTS || index >= use->count)
        return false;
    const struct sim_used_part copy = use->parts[index];
    *part = (struct sim_part){copy.kind, copy.begin, copy.end, ""};
    return copy.kind < SIM_PART_KINDS && copy.begin <= copy.end && copy.end <= SIM_SRAM_BYTES;
}

/* Whether natively these bytes can only have been reached by a literal address, and are taken. */
static inline bool sim_sram_use_collides(const struct sim_sram_use *use, uint32_t begin,
                                         uint32_t end, struct sim_part *owner)
{
    bool collides = false;
    struct sim_part part;
    for (uint32_t i = 0; sim_sram_use_part(use, i, &part); i++) {
        if (part.kind == SIM_PART_SECTION && part.begin <= begin && end <= part.end)
            return false;
        if (!collides && part.begin < end && begin < part.end && part.kind != SIM_PART_SECTION &&
            part.kind != SIM_PART_BANK && part.kind != SIM_PART_HEAP) {
            *owner = part;
            collides = true;
        }
    }
    if (collides)
        return true;
    *owner = (struct sim_part){SIM_PART_STACK, __atomic_load_n(&use->stack_floor, __ATOMIC_SEQ_CST),
                               sim_load(&use->stack_top), ""};
    return owner->begin < end && begin < owner->end;
}

/*
 * A claim is made before it is compared with the stack, and the stack's floor is lowered before it
 * is compared with the claims. So one side sees the other.
 */
static inline void sim_sram_use_claim(struct sim_sram_use *use, union sim_sram_claim claim)
{
    union sim_sram_claim old = {.whole = __atomic_load_n(&use->highest.whole, __ATOMIC_SEQ_CST)};
    while (old.end < claim.end && claim.end <= sim_load(&use->stack_floor) &&
           !__atomic_compare_exchange_n(&use->highest.whole, &old.whole, claim.whole, false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        continue;
}

#endif
