/* The routines that a loop may call and still only poll, known by their symbols. */
#ifndef HOST_TOOLS_REPORT_ROUTINES_H
#define HOST_TOOLS_REPORT_ROUTINES_H

#include "host/tools/report/decode.h"
#include "host/tools/report/poll.h"

enum report_routine_kind {
    REPORT_NO_ROUTINE, /* the program's own, or some other library's */
    REPORT_ROUTINE_POLLS,
    REPORT_ROUTINE_SLEEPS,       /* or yields, which on a busy machine takes as long */
    REPORT_ROUTINE_AWAITS_FILES, /* and sleeps if it is given none */
    REPORT_ROUTINE_IS_IDLE, /* it locks, orders, or answers a question that has only one answer */
    REPORT_ROUTINE_IS_HOOK, /* idle too, but it goes on at the address in its first register */
    REPORT_ROUTINE_TESTS_HOOK, /* it stands for a hook's test, and changes only the flags */
    REPORT_ROUTINE_WORKS,      /* any other of OpenSHMEM's or the eSDK's */
};

/* `symbol` may be null. */
enum report_routine_kind report_routine_kind(const char *symbol);

/* At the first instruction of one that awaits files: whether there are any. */
bool report_routine_has_files(const char *symbol, const struct report_stepper *stepper);

/* At the first instruction of one that polls: its name, and what it is about to read. */
struct report_read report_routine_read(const char *symbol, const struct report_stepper *stepper);

/* The same at a host program's e_read. */
struct report_read report_host_read(const struct report_stepper *stepper);

/*
 * At the first instruction of a hook that performs a C atomic: the instruction that it replaces. An
 * addition of 0 is a load.
 */
struct report_decoded report_routine_access(const char *symbol,
                                            const struct report_stepper *stepper);

#endif
