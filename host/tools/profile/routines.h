/* How many instructions the chip's arithmetic routines and C library take for a call. */
#ifndef HOST_TOOLS_PROFILE_ROUTINES_H
#define HOST_TOOLS_PROFILE_ROUTINES_H

#include "host/tools/profile/chip_code.h"

struct host_routine {
    const char *name;
    const char *meaning; /* in C, if the compiler calls it and not the program */
    double instructions;
    double per_quotient_bit, for_zero_quotient; /* of a division */
    bool is_long;                               /* a division of 64 bits */
    double per_byte;
};

/* Null if the piece is no call, or its cost is not known. */
const struct host_routine *host_routine_find(const struct host_piece *piece);
double host_routine_cost(const struct host_routine *routine, const struct host_piece *piece);

#endif
