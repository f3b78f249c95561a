/*
 * A program's code for the chip, and how often each part of it would have run. The twin build gives
 * its basic blocks and the statements that begin in each; a core's probes say how often each
 * statement ran natively. Those are the observations of a flow (flow.h), whose equations say that
 * what enters a block leaves it, and that a function is entered as often as it is called.
 *
 * The program's section .epimesh.graph is "epimesh-graph 1", and then lines of these kinds, in
 * which UNIT and FILE are whole paths:
 *
 *   function NAME UNIT
 *   block NUMBER                 a function's first is its entry
 *   edge NUMBER PERCENT          to that block, or to the exit if 0; the compiler's guess
 *   statement FILE:LINE:COLUMN
 *   lanes NUMBER COUNT           that block is vectorized: one run does the work of COUNT
 *   instructions COUNT FILE:LINE
 *   call NAME BYTES FILE:LINE    BYTES is the third argument if that is a constant, or else -1
 */
#ifndef HOST_TOOLS_PROFILE_CHIP_CODE_H
#define HOST_TOOLS_PROFILE_CHIP_CODE_H

#include "sim/segment/profile_counters.h"

/* Some instructions of one line, or its call of a routine from outside the program's sources. */
struct host_piece {
    const char *place;
    const char *routine; /* or null */
    double runs;
    unsigned instructions;               /* each time, if there is no routine */
    long bytes;                          /* as in `call` */
    struct sim_counters_probe divisions; /* the native ones of that line, or of the nearest */
};

struct host_chip_code;

/* Null, with a constant text in `why`, if the program lacks what is needed. */
struct host_chip_code *host_chip_code_read(const char *program, const char **why);
void host_chip_code_free(struct host_chip_code *code);

size_t host_chip_code_probe_count(const struct host_chip_code *code);

/* The pieces for one core's probes. Each call gives the same ones, in the same order. */
const struct host_piece *host_chip_code_run(struct host_chip_code *code,
                                            const struct sim_counters_probe *probes,
                                            size_t *piece_count);

#endif
