/* Every kind of finding, and how a PE asks the daemon what to do about one. */
#ifndef SIM_ABI_FINDINGS_H
#define SIM_ABI_FINDINGS_H

#include "sim/abi/exit_status.h"

/* Options of oshrun, for every job, every host program and every program that runs by itself. */
#define SIM_OPTIONS_VARIABLE "EPIMESH_OPTIONS"

/* The file of --findings, once it is made: descendants add to it, and do not empty it again. */
#define SIM_SARIF_VARIABLE "EPIMESH_SARIF"

enum sim_level {
    SIM_LEVEL_DEFAULT, /* in the segment only: as in the table */
    SIM_LEVEL_OFF,
    SIM_LEVEL_WARN,
    SIM_LEVEL_STOP,
    SIM_LEVEL_FATAL, /* stops, and the program could not go on: no option changes that */
};

/*
 * The identifier, the name that users type, the default level, the exit status if it stops the job,
 * and a description. Add at the end: a PE and the daemon know a finding by its position.
 */
/* clang-format off */
#define SIM_FINDING_TABLE(X) \
    X(INITIALIZATION, "initialization", FATAL, MISUSE, "a call before shmem_init or after shmem_finalize") \
    X(ARGUMENT, "argument", FATAL, MISUSE, "an argument has a value that the routine cannot take") \
    X(PE_RANGE, "pe-range", FATAL, MISUSE, "a PE, a root or a core does not exist") \
    X(ACTIVE_SET, "active-set", FATAL, MISUSE, "an active set is malformed, or lacks its caller") \
    X(ADDRESS, "address", FATAL, MISUSE, "a buffer is null, constant, not symmetric or in no memory") \
    X(HEAP_BOUNDS, "heap-bounds", STOP, MISUSE, "a buffer lies partly or wholly outside its heap block") \
    X(USE_AFTER_FREE, "use-after-free", STOP, MISUSE, "a buffer is in a heap block that was freed") \
    X(BAD_FREE, "bad-free", FATAL, MISUSE, "what is freed or resized is not a live heap block") \
    X(ALIGNMENT, "alignment", FATAL, MISUSE, "an address is not aligned as the chip needs") \
    X(OVERLAP, "overlap", STOP, MISUSE, "two buffers of one call overlap") \
    X(HANDLE, "handle", FATAL, MISUSE, "a team or a context is invalid, destroyed or predefined") \
    X(PRIVATE_CONTEXT, "private-context", STOP, MISUSE, "a private context is used by another thread, or outlives its team") \
    X(UNHELD_LOCK, "unheld-lock", FATAL, MISUSE, "a PE clears a lock that it does not hold") \
    X(COLLECTIVE_MISMATCH, "collective-mismatch", FATAL, MISUSE, "the members of a collective make different calls") \
    X(COLLECTIVE_THREADS, "collective-threads", FATAL, MISUSE, "two threads are in collectives of one team at once") \
    X(ALLOCATION_SIZE, "allocation-size", STOP, MISUSE, "the PEs ask for heap blocks of different sizes") \
    X(FORK, "fork", FATAL, MISUSE, "a forked child calls the library, or a core of the chip forks") \
    X(CRASH, "crash", FATAL, FAILURE, "a PE gets a fatal signal") \
    X(DEADLOCK, "deadlock", FATAL, DEADLOCK, "every PE waits, and none can go on") \
    X(RACE, "race", STOP, RACE, "nothing orders two accesses, and one of them writes") \
    X(POLLING, "polling", STOP, RACE, "a plain or volatile load polls a flag") \
    X(UNMODELLED, "unmodelled", WARN, MISUSE, "a core relies on what only a board has, such as a pipeline event") \
    X(CHIP_BUILD, "chip-build", WARN, MISUSE, "the program does not compile or link for the chip") \
    X(CHIP_FIT, "chip-fit", WARN, MISUSE, "the program does not fit in a core's SRAM on the chip") \
    X(CHIP_STACK, "chip-stack", WARN, MISUSE, "on the chip, the stack can grow over something else") \
    X(CHIP_MALLOC, "chip-malloc", WARN, MISUSE, "on the chip, malloc would have no room") \
    X(LITERAL_ADDRESS, "literal-address", WARN, MISUSE, "on the chip, a literal address lies in code, globals or stack") \
    X(STRUCT_LAYOUT, "struct-layout", WARN, MISUSE, "the chip and the host lay out a shared struct differently") \
    X(WAITING_THREADS, "waiting-threads", WARN, MISUSE, "too many threads of a PE wait for a deadlock to be detected") \
    X(CONCURRENT_COLLECTIVES, "concurrent-collectives", WARN, MISUSE, "too many threads of a PE are in collectives for all to be checked") \
    X(WRITABLE_SEGMENTS, "writable-segments", WARN, MISUSE, "a program has too many writable segments for all to be symmetric") \
    X(HEAP_ADDRESS, "heap-address", WARN, MISUSE, "the heap's address differs between PEs") \
    X(UNORDERED_SEEDS, "unordered-seeds", WARN, MISUSE, "some seeds of --explore could not order the whole run") \
    X(MISALIGNED_ACCESS, "misaligned-access", STOP, MISUSE, "a core's own load or store is not aligned as the chip needs") \
    X(GLOBAL_BOUNDS, "global-bounds", STOP, MISUSE, "a buffer runs past its global, static or COMMON block") \
    X(PSYNC_VALUE, "psync-value", WARN, MISUSE, "a pSync is not set to SHMEM_SYNC_VALUE") \
    X(PSYNC_REUSE, "psync-reuse", WARN, MISUSE, "a pSync is used again before other PEs are done with it") \
    X(WORK_SIZE, "work-size", WARN, MISUSE, "a pWrk or a pSync is too short") \
    X(THREAD_LEVEL, "thread-level", WARN, MISUSE, "a thread makes a call that the thread level does not allow") \
    X(FOREIGN_LAUNCHER, "foreign-launcher", WARN, MISUSE, "mpirun or srun started the program, so each process is alone") \
    X(HEAP_SIZE, "heap-size", WARN, MISUSE, "the heap cannot take the size that the program set with setenv") \
    X(WRONG_OUTPUT, "wrong-output", FATAL, MISUSE, "a seed's output fails --same-output or --verify") \
    X(STALL, "stall", WARN, DEADLOCK, "for 5 s every thread only waits or polls, and nothing changes") \
    X(MESH_DAMAGE, "mesh-damage", FATAL, MISUSE, "a stray write has hit the mesh's own part of the shared memory")
/* clang-format on */

#define SIM_FINDING_IDENTIFIER(identifier, ...) SIM_FINDING_##identifier,
enum sim_finding {
    SIM_FINDING_TABLE(SIM_FINDING_IDENTIFIER) SIM_FINDINGS,
    SIM_MOST_FINDINGS = 64
};
_Static_assert(SIM_FINDINGS <= SIM_MOST_FINDINGS, "the segment has room for every level");

struct sim_finding_rule {
    const char *name, *description;
    enum sim_level level;
    enum sim_exit status; /* a crash has its signal's instead */
};

#define SIM_FINDING_RULE(identifier, name, level, status, description)                             \
    {name, description, SIM_LEVEL_##level, SIM_EXIT_##status},

static inline const struct sim_finding_rule *sim_finding_rule(enum sim_finding finding)
{
    static const struct sim_finding_rule rules[SIM_FINDINGS] = {
        SIM_FINDING_TABLE(SIM_FINDING_RULE)};
    return &rules[finding];
}

/*
 * A core's `question`. Its PE fills the control block's `finding`, stores ASKED and notifies the
 * daemon, which stores an answer and wakes it.
 */
enum sim_question {
    SIM_QUESTION_NONE,
    SIM_QUESTION_ASKED,
    SIM_QUESTION_GO_ON,
    SIM_QUESTION_STOP, /* nothing has been printed: the PE is to make it its report */
};

#endif
