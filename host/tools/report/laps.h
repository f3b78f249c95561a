/*
 * Whether a loop gets anywhere. A lap is a thread's way from one instruction, the anchor, back to
 * it. A loop is futile if its laps repeat: each decision is made on the same flags, and registers
 * and memory come back to the same values.
 *
 * A poll may count its tries, so a word may also grow by a small, steady step. That a decision does
 * not depend on such a counter shows in the flags: their parity bit follows the low byte of
 * whatever was compared, and has no short period while that counts.
 */
#ifndef HOST_TOOLS_REPORT_LAPS_H
#define HOST_TOOLS_REPORT_LAPS_H

#include "host/tools/report/stepper.h"
#include "sim/segment/chip.h"

enum {
    REPORT_PERIODS = 8,     /* that must be alike */
    REPORT_MOST_LAPS = 272, /* enough to come out of a loop over 256 flags */
    REPORT_STACK_WORDS = 256,
    REPORT_GLOBAL_WORDS = 4096,
};

struct report_state {
    struct report_registers registers;
    uint64_t stack[REPORT_STACK_WORDS], globals[REPORT_GLOBAL_WORDS];
    uint64_t sram[SIM_SRAM_BYTES / sizeof(uint64_t)]; /* of a core of the exact map */
};

struct report_lap {
    uint64_t path;   /* a hash of its instructions, and of the flags at its decisions */
    uint64_t detail; /* and one of the registers at every step, and of counters in memory */
    bool sleeps, reads_shared;
    struct report_state end;
};

enum report_verdict {
    REPORT_UNDECIDED,
    REPORT_FUTILE,
    REPORT_FRUITFUL
};

/*
 * Judges the laps so far, of which the first is only the state at the start. The `signature` of a
 * futile loop stays the same for as long as it does not move on, if its anchor is the same.
 */
enum report_verdict report_laps_judge(const struct report_lap *laps, size_t count,
                                      uint64_t *signature);

#endif
