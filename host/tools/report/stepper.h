/*
 * Running a thread of another process one instruction at a time. Only an x86-64 build can, for its
 * own processes and 32-bit ones; elsewhere report_stepper_begin fails.
 */
#ifndef HOST_TOOLS_REPORT_STEPPER_H
#define HOST_TOOLS_REPORT_STEPPER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    REPORT_GENERAL_REGISTERS = 16,
    REPORT_VECTOR_WORDS = 32,
    REPORT_STACK_POINTER = 4,
};

struct report_registers {
    uint64_t general[REPORT_GENERAL_REGISTERS]; /* as instructions number them */
    uint64_t vector[REPORT_VECTOR_WORDS];
};

struct report_stepper {
    pid_t thread;
    uint64_t passed_signals; /* the library's own, which the thread takes on the way */
    bool steps_itself, is_in_system_call;
    size_t word_bytes;
    uint64_t pc, flags; /* the arithmetic ones */
    struct report_registers registers;
    int signal_due;
};

/* Stops the thread. Unless this fails, report_stepper_end must follow. */
bool report_stepper_begin(struct report_stepper *stepper, pid_t thread, uint64_t passed_signals);
void report_stepper_end(struct report_stepper *stepper);

/*
 * These fail if the thread gets any other signal, which it takes once it is let go. A step must not
 * be a system call, which could block.
 */
bool report_stepper_step(struct report_stepper *stepper, int milliseconds);
bool report_stepper_run_to(struct report_stepper *stepper, uint64_t address, int milliseconds);

/* One step, at a breakpoint that the thread's own handler steps over; see sim/token/poll_points.c.
 */
bool report_stepper_pass_breakpoint(struct report_stepper *stepper, int milliseconds);

/* At a function's first instruction. */
uint64_t report_stepper_return_address(const struct report_stepper *stepper);
uint64_t report_stepper_argument(const struct report_stepper *stepper, size_t index);

/* Whether a function must leave that general register as it found it. */
bool report_stepper_is_preserved(const struct report_stepper *stepper, size_t index);

#endif
