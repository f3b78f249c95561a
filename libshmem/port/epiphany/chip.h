/* One Epiphany core: its address map, its workgroup, and its line to the host. */
#ifndef PORT_EPIPHANY_CHIP_H
#define PORT_EPIPHANY_CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "libshmem/port/epiphany/layout.h"
#include "libshmem/port/epiphany/mailbox.h"

/* Compilers differ on whether C names get an underscore, so names shared with the linker are exact.
 */
#define CHIP_SYMBOL(name) __asm__(#name)

#define CHIP_INLINE static inline __attribute__((always_inline))

enum {
    CHIP_OFFSET_BITS = 20, /* above them, an address holds a core's id: its row, then its column */
    CHIP_COLUMN_BITS = 6,
    CHIP_SRAM_BYTES = 0x8000,
    CHIP_DMA_STATE = 0xf, /* the bits of a channel's status that are 0 when it is idle */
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

/*
 * The ABI reserves r28 to r31, and the compiler never uses them. They hold the words that the
 * library needs most often; r28 is PORT_DIRTY_REGISTER.
 */
#ifdef __epiphany__
register uint32_t chip_ends_job __asm__("r29"); /* MAILBOX_ENDS_JOB once it has halted the others */
register int chip_pe __asm__("r30");
register int chip_pe_count __asm__("r31");
#define CHIP_REGISTER(name) __asm__(#name)
#else /* for the linter */
#define CHIP_REGISTER(name)
extern uint32_t chip_ends_job;
extern int chip_pe, chip_pe_count;
#endif

struct chip_core {
    volatile uint32_t lock;     /* the word that TESTSET takes */
    uint32_t roll_calls;        /* so far; odd between init and finalize */
    volatile uint32_t answered; /* the last one that all later PEs came to; the next PE writes it */
    volatile uint32_t ended;    /* the last one that all came to; the previous PE writes it */
};
extern struct chip_core chip_core;
extern uint32_t chip_dma_awaited; /* CHIP_DMA_STATE while a transfer of ours may run, or 0 */

/*
 * A table in the gap between the loader's words and the program has 16 bits for each PE. The low 12
 * are its core id, but the caller's own is 0, so that its addresses stay local: such stores are not
 * posted. The top bit is the token with which that PE drains its writes to this one.
 */
CHIP_INLINE uintptr_t chip_entry(int pe)
{
    return CHIP_IDS_ADDRESS + (uintptr_t)pe * sizeof(uint16_t);
}

/* In assembly, so that the compiler takes it for a constant and need not load it twice. */
CHIP_INLINE uintptr_t chip_base(int pe)
{
    uintptr_t entry;
    __asm__("ldrh %0, [%1, %2]"
            : "=r"(entry)
            : "r"(chip_entry(pe) - CHIP_IDS_ADDRESS), "n"(CHIP_IDS_ADDRESS / sizeof(uint16_t)));
    return entry << CHIP_OFFSET_BITS;
}

CHIP_INLINE uint32_t chip_own_id(void)
{
    uint32_t id;
    __asm__("movfs %0, coreid" : "=r"(id));
    return id;
}

/* Where `pe` keeps a local address. */
CHIP_INLINE void *chip_address(int pe, uintptr_t local)
{
    return (void *)(chip_base(pe) + local);
}

/* True if the word was free. The instruction needs a global address, even in the core's own memory.
 */
static inline bool chip_testset(int pe, const volatile uint32_t *word)
{
    uintptr_t base = chip_base(pe);
    if (base == 0)
        base = chip_own_id() << CHIP_OFFSET_BITS;
    uintptr_t taker = base;
    __asm__ volatile("testset %0, [%1, %2]" : "+r"(taker) : "r"(base), "r"(word) : "memory");
    return taker == 0;
}

/* Lowest address first, in the widest units that the alignment of both starts allows. */
void chip_copy(void *to, const void *from, size_t bytes) CHIP_SYMBOL(chip_copy);
/* Quicker, above all where the starts are not aligned, at the price of more code. */
void chip_copy_bytes(void *to, const void *from, size_t bytes) CHIP_SYMBOL(chip_copy_bytes);
/* By DMA if that is free and worth while, and otherwise at once. */
void chip_copy_nonblocking(void *to, const void *from, size_t bytes);

static inline uint32_t chip_dma_status(void)
{
    uint32_t status;
    __asm__ volatile("movfs %0, dma0status" : "=r"(status) : : "memory");
    return status;
}

/* Returns when every PE has called it. Unlike a barrier, it works before all have been loaded. */
void chip_roll_call(void);

extern volatile uintptr_t
    chip_guard[CHIP_GUARD_BYTES / sizeof(uintptr_t)] CHIP_SYMBOL(chip_heap_end);

/* Reports the status to the host, or MAILBOX_STACK_OVERFLOW if the guard shows one, and halts. */
_Noreturn void chip_halt(uint32_t status) CHIP_SYMBOL(chip_halt);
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
