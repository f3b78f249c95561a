/* What a handler needs to let a faulting instruction run once, and then be called again. */
#ifndef SIM_CHIP_STEP_H
#define SIM_CHIP_STEP_H

enum {
    SIM_TRAP_FLAG = 1 << 8,       /* in REG_EFL: raises SIGTRAP after the next instruction */
    SIM_FAULT_WAS_WRITE = 1 << 1, /* in REG_ERR */
};

#endif
