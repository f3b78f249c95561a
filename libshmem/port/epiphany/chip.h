/* One Epiphany core: its address map, its workgroup, and its line to the host. */
#ifndef PORT_EPIPHANY_CHIP_H
#define PORT_EPIPHANY_CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "libshmem/port/epiphany/mailbox.h"

/* Compilers differ on whether C names get an underscore, so names shared with the linker are exact.
 */
#define CHIP_SYMBOL(name) __asm__(#name)

enum {
    CHIP_OFFSET_BITS = 20, /* above them, an address holds a core's id: its row, then its column */
    CHIP_COLUMN_BITS = 6,
    CHIP_SRAM_BYTES = 0x8000,
};

/* The statuses with which oshrun reports the same ends. */
enum {
    CHIP_EXIT_CANNOT_RUN = 125,
    CHIP_EXIT_SIGNAL = 128, /* plus its number */
};

/* The section workgroup_cfg, which the loader fills in. */
struct chip_workgroup {
    uint32_t object_type, chip_type;
    uint32_t first_id, first_row, first_col;
    uint32_t rows, cols;
    uint32_t row, col; /* of this core, within the group */
    uint32_t padding;
};
extern const struct chip_workgroup chip_workgroup CHIP_SYMBOL(chip_workgroup);

struct chip_core {
    int pe, pe_count;
    volatile uint32_t lock;     /* the word that TESTSET takes */
    uint32_t roll_calls;        /* so far; odd between init and finalize */
    volatile uint32_t answered; /* the last one that all later PEs came to; the next PE writes it */
    volatile uint32_t ended;    /* the last one that all came to; the previous PE writes it */
    volatile uint32_t ender;    /* PE 0's elects the one PE that ends the job, by TESTSET */
    uint32_t ends_job;          /* MAILBOX_ENDS_JOB once this PE has halted the others, or 0 */
};
extern struct chip_core chip_core;

/* Where `pe` keeps a local address. The caller's own stays local: such stores are not posted. */
void *chip_address(int pe, uintptr_t local);

/* Always through the mesh. */
void *chip_global_address(int pe, uintptr_t local);

/* TESTSET on a PE's lock word: true if it was free. */
bool chip_testset(int pe);

/* In the widest units that the alignment allows, lowest address first. */
void chip_copy(void *to, const void *from, size_t bytes);
void chip_put(int pe, uintptr_t to, const void *from, size_t bytes);
void chip_get(int pe, void *to, uintptr_t from, size_t bytes);

/* Returns when every PE has called it. Unlike a barrier, it works before all have been loaded. */
void chip_roll_call(void);

/* Reports the status to the host, and halts. */
_Noreturn void chip_halt(uint32_t status);
/* Halts the other PEs, and exits. */
_Noreturn void chip_exit_all(int status);
/* Runs what atexit registered. It is null in a program that registers nothing. */
void chip_run_exit_handlers(void) __attribute__((weak));

void chip_write(enum mailbox_stream stream, char character);

static inline volatile struct mailbox *chip_mailbox(void)
{
    return (volatile struct mailbox *)MAILBOX_ADDRESS;
}

#endif
