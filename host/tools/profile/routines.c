#include "host/tools/profile/routines.h"

#include <string.h>

enum {
    USUAL_QUOTIENT_BITS = 8
};

/* Means over 64 varied operands, on Adapteva's simulator with scripts/toolchain's libraries. */
static const struct host_routine routines[] = {
    {"__divsi3", "int /", .instructions = 34, .per_quotient_bit = 3, .for_zero_quotient = 15},
    {"__udivsi3", "unsigned /", .instructions = 33, .per_quotient_bit = 3, .for_zero_quotient = 4},
    {"__modsi3", "int %", .instructions = 21, .per_quotient_bit = 3, .for_zero_quotient = 18},
    {"__umodsi3", "unsigned %", .instructions = 19, .per_quotient_bit = 3, .for_zero_quotient = 14},
    {"__adddf3", "double +", .instructions = 237},
    {"__subdf3", "double -", .instructions = 275},
    {"__muldf3", "double *", .instructions = 459},
    {"__divdf3", "double /", .instructions = 1165},
    {"__negdf2", "double negation", .instructions = 110},
    {"__eqdf2", "double ==", .instructions = 135},
    {"__nedf2", "double !=", .instructions = 134},
    {"__ltdf2", "double <", .instructions = 134},
    {"__ledf2", "double <=", .instructions = 135},
    {"__gtdf2", "double >", .instructions = 135},
    {"__gedf2", "double >=", .instructions = 135},
    {"__unorddf2", "double isnan", .instructions = 80},
    {"__floatsidf", "int to double", .instructions = 111},
    {"__floatunsidf", "unsigned to double", .instructions = 106},
    {"__floatdidf", "64 bits to double", .instructions = 831},
    {"__floatundidf", "64 bits to double", .instructions = 856},
    {"__fixdfsi", "double to int", .instructions = 66},
    {"__fixunsdfsi", "double to unsigned", .instructions = 219},
    {"__fixdfdi", "double to 64 bits", .instructions = 1391},
    {"__fixunsdfdi", "double to 64 bits", .instructions = 1257},
    {"__extendsfdf2", "float to double", .instructions = 110},
    {"__truncdfsf2", "double to float", .instructions = 109},
    {"__divsf3", "float /", .instructions = 375},
    {"__fast_recipsf2", "float / with -ffast-math", .instructions = 17},
    {"__eqsf2", "float ==", .instructions = 5},
    {"__gtesf2", "float comparison", .instructions = 17},
    {"__ordsf2", "float isnan", .instructions = 8},
    {"__uneqsf2", "float comparison", .instructions = 13},
    {"__floatunsisf", "unsigned to float", .instructions = 86},
    {"__floatdisf", "64 bits to float", .instructions = 974},
    {"__floatundisf", "64 bits to float", .instructions = 967},
    {"__fixunssfsi", "float to unsigned", .instructions = 49},
    {"__fixsfdi", "float to 64 bits", .instructions = 1401},
    {"__fixunssfdi", "float to 64 bits", .instructions = 1372},
    {"__muldi3", "64-bit *", .instructions = 41},
    {"__divdi3", "64-bit /", .instructions = 158, .per_quotient_bit = 9, .for_zero_quotient = 145,
     .is_long = true},
    {"__udivdi3", "64-bit /", .instructions = 150, .per_quotient_bit = 9, .for_zero_quotient = 137,
     .is_long = true},
    {"__moddi3", "64-bit %", .instructions = 158, .per_quotient_bit = 9, .for_zero_quotient = 145,
     .is_long = true},
    {"__umoddi3", "64-bit %", .instructions = 150, .per_quotient_bit = 9, .for_zero_quotient = 137,
     .is_long = true},
    {"__ashldi3", "64-bit <<", .instructions = 12},
    {"__ashrdi3", "64-bit >>", .instructions = 12},
    {"__lshrdi3", "64-bit >>", .instructions = 10},
    {"__clzsi2", "__builtin_clz", .instructions = 17},
    {"__ctzsi2", "__builtin_ctz", .instructions = 17},
    {"__popcountsi2", "__builtin_popcount", .instructions = 22},
    {"__paritysi2", "__builtin_parity", .instructions = 13},
    {"__bswapsi2", "__builtin_bswap32", .instructions = 13},
    {"__clzdi2", "__builtin_clzll", .instructions = 21},
    {"__ctzdi2", "__builtin_ctzll", .instructions = 22},
    {"__popcountdi2", "__builtin_popcountll", .instructions = 33},

    /* Between addresses that are aligned to 8 bytes. */
    {"memcpy", .instructions = 25, .per_byte = 0.75},
    {"memmove", .instructions = 28, .per_byte = 0.75},
    {"memset", .instructions = 35, .per_byte = 0.44},

    /* Of arguments between 0 and 8. */
    {"atan", .instructions = 11179},
    {"atanf", .instructions = 454},
    {"atan2", .instructions = 12344},
    {"atan2f", .instructions = 829},
    {"ceil", .instructions = 380},
    {"ceilf", .instructions = 57},
    {"cos", .instructions = 10274},
    {"cosf", .instructions = 149},
    {"exp", .instructions = 9088},
    {"expf", .instructions = 499},
    {"floor", .instructions = 376},
    {"floorf", .instructions = 53},
    {"fmax", .instructions = 224},
    {"fmaxf", .instructions = 74},
    {"fmin", .instructions = 224},
    {"fminf", .instructions = 74},
    {"fmod", .instructions = 205},
    {"fmodf", .instructions = 105},
    {"log", .instructions = 9972},
    {"logf", .instructions = 500},
    {"pow", .instructions = 35359},
    {"powf", .instructions = 1096},
    {"sin", .instructions = 9233},
    {"sinf", .instructions = 128},
    {"sqrt", .instructions = 1020},
    {"sqrtf", .instructions = 309},
    {"tan", .instructions = 16736},
    {"tanf", .instructions = 337},
    {"tanh", .instructions = 15507},
    {"tanhf", .instructions = 933},

    {"rand", .instructions = 68},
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
