/* Reaching the other cores. */
#include <stdlib.h>

#include "libshmem/port/epiphany/chip.h"

enum {
    DEBUG_COMMAND = 0xf0448, /* a register, which other cores can write */
    DEBUG_HALT = 1,
};

typedef volatile uint64_t __attribute__((may_alias)) doubleword;
typedef volatile uint32_t __attribute__((may_alias)) word;
typedef volatile uint16_t __attribute__((may_alias)) halfword;

/* A step for each row: the core has no division, and a table would take more room than this. */
__attribute__((noinline)) void *chip_global_address(int pe, uintptr_t local)
{
    uint32_t col = (uint32_t)pe, id = chip_workgroup.first_id;
    for (; col >= chip_workgroup.cols; col -= chip_workgroup.cols)
        id += 1 << CHIP_COLUMN_BITS;
    return (void *)((id + col) << CHIP_OFFSET_BITS | local);
}

__attribute__((noinline)) void *chip_address(int pe, uintptr_t local)
{
    return pe == chip_core.pe ? (void *)local : chip_global_address(pe, local);
}

/* The instruction needs a global address, even on the core's own memory. */
static bool testset(int pe, const volatile uint32_t *place)
{
    int owner = chip_core.pe + 1;
    __asm__ volatile("testset %0, [%1, %2]"
                     : "+r"(owner)
                     : "r"(chip_global_address(pe, (uintptr_t)place)), "r"(0)
                     : "memory");
    return owner == 0;
}

bool chip_testset(int pe)
{
    return testset(pe, &chip_core.lock);
}

void chip_copy(void *to, const void *from, size_t bytes)
{
    char *dest = to;
    const char *source = from;
    while (bytes) {
        const uintptr_t low_bits = (uintptr_t)dest | (uintptr_t)source;
        size_t unit = 1;
        if (!(low_bits & 7) && bytes >= 8) {
            do {
                *(doubleword *)dest = *(const doubleword *)source;
                dest += 8;
                source += 8;
                bytes -= 8;
            } while (bytes >= 8);
            continue;
        }
        if (!(low_bits & 3) && bytes >= 4) {
            *(word *)dest = *(const word *)source;
            unit = 4;
        } else if (!(low_bits & 1) && bytes >= 2) {
            *(halfword *)dest = *(const halfword *)source;
            unit = 2;
        } else {
            *(volatile char *)dest = *source;
        }
        dest += unit;
        source += unit;
        bytes -= unit;
    }
}

void chip_put(int pe, uintptr_t to, const void *from, size_t bytes)
{
    chip_copy(chip_address(pe, to), from, bytes);
}

void chip_get(int pe, void *to, uintptr_t from, size_t bytes)
{
    chip_copy(to, chip_address(pe, from), bytes);
}

static void tell(int pe, const volatile uint32_t *place, uint32_t call)
{
    *(volatile uint32_t *)chip_global_address(pe, (uintptr_t)place) = call;
}

/*
 * A host may start one core before it loads the next, and loading wipes what was written there.
 * So the answers travel down to PE 0, each repeated until the end has come back up.
 */
void chip_roll_call(void)
{
    if (chip_core.ends_job)
        return;
    const uint32_t call = ++chip_core.roll_calls;
    const int pe = chip_core.pe;
    const bool last = pe + 1 == chip_core.pe_count;
    while (!last && chip_core.answered != call)
        continue;
    while (pe != 0 && chip_core.ended != call)
        tell(pe - 1, &chip_core.answered, call);
    if (!last)
        tell(pe + 1, &chip_core.ended, call);
}

/*
 * The host stops listening once it has the status, so that comes after the exit handlers. Two
 * callers could halt each other before then, so all but the first wait to be halted.
 */
void chip_exit_all(int status)
{
    while (!chip_core.ends_job && !testset(0, &chip_core.ender))
        continue;
    chip_core.ends_job = MAILBOX_ENDS_JOB;
    for (int pe = 0; pe != chip_core.pe_count; pe++)
        if (pe != chip_core.pe)
            *(word *)chip_address(pe, DEBUG_COMMAND) = DEBUG_HALT;
    exit(status);
}
