/*
 * The mailbox in DRAM, through which cores send their output and exit status to the host. Both
 * sides include this file. Every word has one writer, so neither side needs a lock.
 *
 * The host zeroes the mailbox and sets `listening` before it starts the cores. It then polls each
 * PE: first `exit`, then each stream's `written`; it copies out the text up to there, and stores
 * that count in `taken`.
 */
#ifndef PORT_EPIPHANY_MAILBOX_H
#define PORT_EPIPHANY_MAILBOX_H

#include <stdint.h>

/* One megabyte of the address map is one destination, so a core's writes to it stay in order. */
#define MAILBOX_DRAM_OFFSET UINT32_C(0x00f00000) /* for e_alloc */
#define MAILBOX_ADDRESS (UINT32_C(0x8e000000) + MAILBOX_DRAM_OFFSET)

enum {
    MAILBOX_PES = 64,
    MAILBOX_TEXT_BYTES = 1024,
    MAILBOX_LISTENING = 0x314d5045, /* "EPM1" */
};

enum mailbox_stream {
    MAILBOX_STDOUT,
    MAILBOX_STDERR,
    MAILBOX_STREAMS
};

/* The bits of `exit`, which is 0 while the PE runs. */
enum {
    MAILBOX_STATUS_MASK = 0xff,
    MAILBOX_EXITED = 1 << 8,
    MAILBOX_ENDS_JOB = 1 << 9, /* shmem_global_exit: the other PEs will not report */
    MAILBOX_FAULT = 1 << 10,   /* the status is not the program's own, but one of these: */
    MAILBOX_BAD_INSTRUCTION = MAILBOX_FAULT | 132, /* or a misaligned access */
    MAILBOX_STACK_OVERFLOW = MAILBOX_FAULT | 139,
};

struct mailbox_counts {
    uint32_t written; /* bytes ever written, by the core; byte n is at n % MAILBOX_TEXT_BYTES */
    uint32_t taken;   /* bytes ever read, by the host */
};

/* PEs are numbered row by row within their workgroup. */
struct mailbox {
    uint32_t exit[MAILBOX_PES];
    struct mailbox_counts counts[MAILBOX_PES][MAILBOX_STREAMS];
    /* Unless this is MAILBOX_LISTENING, a core overwrites old text rather than wait for room. */
    uint32_t listening;
    uint32_t unused;
    char text[MAILBOX_PES][MAILBOX_STREAMS][MAILBOX_TEXT_BYTES];
};

#endif
