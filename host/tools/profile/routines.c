#include "host/tools/profile/routines.h"

#include <string.h>

enum {
    USUAL_QUOTIENT_BITS = 8
};

/* Means over varied operands, counted on Adapteva's simulator with scripts/toolchain's libraries.
 */
static const struct host_routine routines[] = {
    {"__divsi3", "int /", .instructions = 33, .per_quotient_bit = 3, .for_zero_quotient = 15},
};

const struct host_routine *host_routine_find(const struct host_piece *piece)
{
    for (size_t i = 0; piece->routine && i < sizeof routines / sizeof *routines; i++)
        if (strcmp(routines[i].name, piece->routine) == 0)
            return routines[i].per_byte > 0 && piece->bytes < 0 ? NULL : &routines[i];
    return NULL;
}

double host_routine_cost(const struct host_routine *routine, const struct host_piece *piece)
{
    const struct sim_counters_probe *const seen = &piece->divisions;
    if (routine->per_byte > 0)
        return routine->instructions + routine->per_byte * (double)piece->bytes;
    if (routine->per_quotient_bit == 0 || seen->runs == 0 || seen->zero_quotients > seen->runs)
        return routine->instructions + routine->per_quotient_bit * USUAL_QUOTIENT_BITS;
    return (routine->for_zero_quotient * (double)seen->zero_quotients +
            routine->instructions * (double)(seen->runs - seen->zero_quotients) +
            routine->per_quotient_bit * (double)seen->quotient_bits) /
           (double)seen->runs;
}
