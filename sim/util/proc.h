/* What /proc says of a process. Nothing here allocates, so a signal handler may ask about its own.
 */
#ifndef SIM_UTIL_PROC_H
#define SIM_UTIL_PROC_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    SIM_PROC_SELF = INT32_MAX /* above every pid */
};

struct sim_proc_status {
    char state;    /* of the main thread, as ps shows it: R, S, T, Z and so on */
    pid_t process; /* that a thread is in */
    pid_t parent, tracer;
    uint32_t threads, page_table_kb;
    bool is_dumping_core;
    uint64_t switches; /* how often the thread has left a CPU */
    /* Sets of signals; see sim_signal_bit. */
    uint64_t blocked, ignored, caught, pending_for_thread, pending_for_process;
};

static inline uint64_t sim_signal_bit(int number)
{
    return UINT64_C(1) << (number - 1);
}

/* Opens /proc/PID/NAME for reading. Returns -1 if it cannot. */
int sim_proc_open(pid_t pid, const char *name);

/* All zero if the process is gone, or there is no /proc. */
struct sim_proc_status sim_proc_status(pid_t pid);

/*
 * Whether it has a POSIX timer whose signal it catches, other than the `excepted` signals. Only of
 * SIM_PROC_SELF is it known whether a timer is running, and then one that is not does not count.
 */
bool sim_proc_has_handled_timer(pid_t pid, uint64_t excepted);

/* Visits the numbers in /proc/PID/NAME, such as "task" or "fd". False if it cannot. */
bool sim_proc_list(pid_t pid, const char *name, void (*visit)(int number, void *context),
                   void *context);

/* Whether `pid` is `ancestor`, or a child of it, and so on. */
bool sim_proc_descends_from(pid_t pid, pid_t ancestor);

#endif
