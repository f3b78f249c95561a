/* Starting and ending with the other cores. */
#include <stdlib.h>

#include "libshmem/port/epiphany/chip.h"

enum {
    DEBUG_COMMAND = 0xf0448, /* a register, which other cores can write */
    DEBUG_HALT = 1,
};

static inline void tell(int pe, const volatile uint32_t *place, uint32_t call)
{
    *(volatile uint32_t *)chip_address(pe, (uintptr_t)place) = call;
}

/*
 * A host may start one core before it loads the next, and loading wipes what was written there.
 * So the answers travel down to PE 0, each repeated until the end has come back up.
 */
void chip_roll_call(void)
{
    if (chip_ends_job)
        return;
    const uint32_t call = ++chip_core.roll_calls;
    const int next = chip_pe + 1;
    if (next != chip_pe_count)
        while (chip_core.answered != call)
            continue;
    if (chip_pe != 0)
        do
            tell(chip_pe - 1, &chip_core.answered, call);
        while (chip_core.ended != call);
    if (next != chip_pe_count)
        tell(next, &chip_core.ended, call);
}

/*
 * The host stops listening once it has the status, so that comes after the exit handlers. Two
 * callers could halt each other before then, so all but the first wait to be halted.
 */
void chip_exit_all(int status)
{
    static volatile uint32_t ender;
    while (!chip_ends_job && !chip_testset(0, &ender))
        continue;
    chip_ends_job = MAILBOX_ENDS_JOB;
    for (int pe = 0; pe != chip_pe_count; pe++)
        if (pe != chip_pe)
            *(volatile uint32_t *)chip_address(pe, DEBUG_COMMAND) = DEBUG_HALT;
    exit(status);
}
