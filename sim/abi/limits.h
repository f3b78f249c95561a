/* Limits that every layer shares. */
#ifndef SIM_ABI_LIMITS_H
#define SIM_ABI_LIMITS_H

enum {
    SIM_MAX_PES = 4096,
    SIM_NAME_BYTES = 64,   /* a routine's name or a block's label, with its terminator */
    SIM_ERROR_BYTES = 256, /* a one-line error message */
};

#endif
