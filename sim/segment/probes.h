/*
 * Probes, by which --profile learns how often each statement of a --chip program runs. A probe is
 * a NOP that sim/chip/probes.awk put in the native code, and listed in the program's section
 * SIM_PROBES_SECTION. A core counts in the list's order, and the daemon reads the same list.
 */
#ifndef SIM_SEGMENT_PROBES_H
#define SIM_SEGMENT_PROBES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The linker treats debugging sections as it should this one: they keep no function alive. */
#define SIM_PROBES_SECTION ".debug_epimesh_probes"

enum sim_probe_kind {
    SIM_PROBE_STATEMENTS, /* in a basic block */
    SIM_PROBE_DIVISION,   /* after one, whose quotient is in %eax */
    SIM_PROBE_RECIPROCAL, /* after a multiplication that divides: the quotient is %edx >> shift */
    SIM_PROBE_LONG_DIVISION, /* before the call for one of 64 bits, with its operands on the stack
                              */
};

/* In the section each is followed by its places, as a string: "/a/b.c:41:9\t/a/b.c:42:9". */
struct __attribute__((packed)) sim_probe_record {
    uint32_t address; /* 0 if the linker dropped its function */
    uint8_t kind, is_signed, shift;
};

struct sim_probe {
    struct sim_probe_record record;
    char *places;
};

/* Takes one from the front of the section, which must have a zero at `end`. */
static inline bool sim_probe_next(char **at, const char *end, struct sim_probe *probe)
{
    if (end - *at <= (long)sizeof probe->record)
        return false;
    memcpy(&probe->record, *at, sizeof probe->record);
    probe->places = *at + sizeof probe->record;
    *at = probe->places + strlen(probe->places) + 1;
    return true;
}

#endif
