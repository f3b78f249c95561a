/* The daemon's side of a core's life, and what it agrees on with the core's process. */
#ifndef SIM_SEGMENT_LAUNCH_H
#define SIM_SEGMENT_LAUNCH_H

#include <signal.h>

#include "sim/segment/segment.h"
#include "sim/util/proc.h"

/*
 * "SLOT,DAEMON_PID,SEGMENT_FD,NOTIFY_FD,LIFELINE_FD". The process inherits the descriptors under
 * the numbers they have in the daemon; if a wrapper closed them, it reopens them through /proc.
 *   notify:   the write end of a nonblocking pipe. A core writes its uint32_t slot when it holds
 *             at a closed gate, or has set its abort reason.
 *   lifeline: the read end of a pipe that only the daemon can write. When that closes, the kernel
 *             kills the core.
 */
#define SIM_LAUNCH_VARIABLE "EPIMESH_CORE"

/* Lets a wrapper script tell the PEs apart. */
#define SIM_PE_VARIABLE "EPIMESH_PE"

/* In a job of several programs: the most bytes of globals that any of them has. */
#define SIM_GLOBALS_VARIABLE "EPIMESH_GLOBALS_BYTES"

/*
 * Sent to sim_core.pid, makes the core flush its streams and exit, once it is at a safe point.
 * Repeat it every few milliseconds, and end with SIGKILL. Real-time signals queue up, against one
 * limit for all of a user's programs, so do not repeat it while it is pending. Queued with the
 * number of another signal as its value, it has the core send that to its process group after the
 * flush.
 */
#define SIM_QUIT_SIGNAL (SIGRTMAX - 2)

/* For when no core has a process: forgets all that earlier jobs left in the shared pools. */
void sim_mesh_reclaim(const struct sim_segment *segment);

/* Tells the watcher of a program that runs by itself to look for a question. */
#define SIM_QUESTION_SIGNAL SIGURG

/* A timer that sends one of these is the library's, or a watchdog: it sets no flag of the
 * program's. */
#define SIM_OWN_TIMER_SIGNALS                                                                      \
    (sim_signal_bit(SIGURG) | sim_signal_bit(SIM_QUIT_SIGNAL) | sim_signal_bit(SIGABRT))

/* Readies an empty core for a new process: PE `pe` of `group`. Returns its slot. */
uint32_t sim_core_prepare(const struct sim_segment *segment, const struct sim_workgroup *group,
                          uint32_t pe, uint32_t options);

/*
 * The pid that a core claims, if that process descends from the segment's creator; otherwise 0.
 * The daemon knows its children, and has the stricter host_core_pid.
 */
pid_t sim_core_pid(const struct sim_segment *segment, uint32_t slot);

/*
 * In a core's new process, once it has its standard input: gives it a process group of its own, all
 * of which the kernel kills when the lifeline closes. No other core may share that opening of it.
 */
void sim_core_isolate(int lifeline);

/* Lets main start. May come before the process exists. */
void sim_core_open_gate(struct sim_core *core);

/*
 * Starts a deadlock probe; sim_wake_sleepers must follow. Returns its number, which each thread of
 * the core stores in its record's `answered` if it then wakes and must still wait.
 */
uint32_t sim_core_probe(const struct sim_segment *segment, uint32_t slot);

/* Answers the core's question about a finding. */
void sim_core_answer(struct sim_core *core, enum sim_question answer);

/* Makes every sleeping thread look at its condition again. */
void sim_wake_sleepers(const struct sim_segment *segment, const struct sim_workgroup *group);

#endif
