/* What a program of the exact map tells the library about itself, and how its main is run. */
#ifndef SIM_CHIP_PROGRAM_H
#define SIM_CHIP_PROGRAM_H

#include "sim/segment/chip.h"

#define SIM_EXPORTED __attribute__((visibility("default")))

/* The ten words at SIM_GROUP_CONFIG_AT, and the two at SIM_DRAM_CONFIG_AT. */
struct sim_group_config {
    uint32_t type, chip_type, first_id, first_row, first_col, rows, cols, row, col, padding;
};

struct sim_dram_config {
    uint32_t type, address;
};

struct sim_program {
    uintptr_t chip; /* enum sim_chip */
    uintptr_t globals_end;
    int (*main)(int argc, char **argv, char **environment);
    /* Null unless the program uses e-lib. */
    struct sim_group_config *group_config;
    struct sim_dram_config *dram_config;
    void (*const *vectors)(void); /* the handlers that it has from the start */
};

/* Defined in start.c, which is linked into the program. */
extern SIM_EXPORTED const struct sim_program sim_program;

/* Runs the program's main on the stack in its window, and exits with its status. */
SIM_EXPORTED _Noreturn void sim_program_run(int argc, char **argv, char **environment);

/* Runs main again, leaving memory as it is. */
_Noreturn void sim_program_restart(void);

#endif
