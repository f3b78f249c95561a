/*
 * The untyped OpenSHMEM library, in freestanding C. An entry point in api/ is PORT_ENTER(), then
 * one of these calls. Types, operations and flags travel in a sim_how.
 */
#ifndef CORE_CORE_H
#define CORE_CORE_H

#include <stdbool.h>

#include "libshmem/port/entry.h"
#include "sim/event.h"

/* The public handles, as integers. */
typedef uintptr_t core_ctx;
typedef uintptr_t core_team;

/* Setup. Thread levels run from 0 (single) to 3 (multiple). */
enum {
    CORE_THREAD_SINGLE = 0,
    CORE_THREAD_MULTIPLE = 3
};
int core_init(int requested, int *provided);
void core_init_once(void); /* start_pes */
void core_finalize(void);
bool core_initialized(void);
_Noreturn void core_global_exit(int status);
int core_thread_level(void);
int core_my_pe(void);
int core_pe_count(void);
bool core_pe_accessible(int pe);
bool core_address_accessible(const void *address, int pe);
void *core_pointer(core_team team, const void *address, int pe);

/* The symmetric heap. */
void *core_allocate(size_t bytes);
void *core_allocate_aligned(size_t alignment, size_t bytes);
void *core_allocate_zeroed(size_t count, size_t size);
void *core_reallocate(void *block, size_t bytes);
void core_free(void *block);

/* The label of the block that holds an address. False, and an empty name, if none does. */
enum {
    CORE_NAME_BYTES = 64
};
bool core_set_name(const void *address, const char *name);
bool core_get_name(const void *address, char name[CORE_NAME_BYTES]);

/* Teams. `contexts` is the configuration's num_contexts, 0 by default. */
int core_team_my_pe(core_team team);
int core_team_pe_count(core_team team);
int core_team_contexts(core_team team); /* -1 for the invalid team */
int core_team_translate(core_team from, int pe, core_team to);
int core_team_split(core_team parent, int start, int stride, int size, int contexts,
                    core_team *team);
int core_team_split_2d(core_team parent, int xrange, const int contexts[2], core_team teams[2]);
void core_team_destroy(core_team team);

/* Contexts. */
enum {
    CORE_CTX_OPTIONS = 7 /* the bits that SHMEM_CTX_* use */
};
int core_ctx_create(core_team team, long options, core_ctx *ctx);
void core_ctx_destroy(core_ctx ctx);
core_team core_ctx_team(core_ctx ctx);
void core_ctx_session(core_ctx ctx); /* start and stop: hints, which no port has a use for */

/* Remote memory access. `count` is in elements. */
struct core_strides {
    ptrdiff_t dest, source; /* in elements */
    size_t run, blocks;     /* `blocks` runs of `run` elements; iput and iget have runs of 1 */
};
void core_put(core_ctx ctx, void *dest, const void *source, size_t count, int pe, sim_how how);
void core_get(core_ctx ctx, void *dest, const void *source, size_t count, int pe, sim_how how);
void core_put_strided(core_ctx ctx, void *dest, const void *source,
                      const struct core_strides *strides, int pe, sim_how how);
void core_get_strided(core_ctx ctx, void *dest, const void *source,
                      const struct core_strides *strides, int pe, sim_how how);

/*
 * Atomics on 4 or 8 bytes. `operands` points at the value; for SIM_COMPARE_SWAP, at the value and
 * then the condition; for SIM_FETCH it is null. The old value goes to `fetched` unless that is
 * null, so a swap is SIM_SET with somewhere to fetch to.
 */
void core_atomic(core_ctx ctx, const void *dest, const void *operands, void *fetched, int pe,
                 sim_how how);

/* For the routines without a context, which first try to do a single word in place. */
PORT_INLINE void core_put_inline(core_ctx ctx, void *dest, const void *source, size_t count, int pe,
                                 sim_how how)
{
    if (!port_put_word(dest, source, count, pe, how))
        core_put(ctx, dest, source, count, pe, how);
}

PORT_INLINE void core_get_inline(core_ctx ctx, void *dest, const void *source, size_t count, int pe,
                                 sim_how how)
{
    if (!port_get_word(dest, source, count, pe, how))
        core_get(ctx, dest, source, count, pe, how);
}

PORT_INLINE void core_atomic_inline(core_ctx ctx, const void *dest, const void *operands,
                                    void *fetched, int pe, sim_how how)
{
    if (!port_atomic_word(dest, operands, fetched, pe, how))
        core_atomic(ctx, dest, operands, fetched, pe, how);
}

/* Signals. SHMEM_SIGNAL_SET and SHMEM_SIGNAL_ADD equal these. */
enum {
    CORE_SIGNAL_SET = 1,
    CORE_SIGNAL_ADD = 2
};
struct core_signal {
    uint64_t *address;
    uint64_t value;
    int operation;
};
void core_put_signal(core_ctx ctx, void *dest, const void *source, size_t count, int pe,
                     sim_how how, const struct core_signal *signal);
uint64_t core_signal_fetch(const uint64_t *address);

/*
 * Waits, or with SIM_NONBLOCKING tests. core_wait returns whether the comparison held, and puts
 * the value it saw in `seen` unless that is null. core_wait_many takes SIM_ALL (returns 0 or 1),
 * SIM_ANY (an index, or SIZE_MAX) or SIM_SOME (a count), and SIM_VECTOR.
 */
bool core_wait(const volatile void *variable, int comparison, const void *value, void *seen,
               sim_how how);
size_t core_wait_many(const volatile void *variables, size_t count, size_t *indices,
                      const int *status, int comparison, const void *values, sim_how how);

/* Ordering. */
void core_fence(core_ctx ctx);
void core_quiet(core_ctx ctx);
void core_quiet_pes(core_ctx ctx, const int *pes, size_t count);

/* Locks, in the first 32 bits of the variable. core_test_lock returns 0 if it took the lock. */
void core_set_lock(volatile void *lock);
int core_test_lock(volatile void *lock);
void core_clear_lock(volatile void *lock);

/* Who takes part in a collective: {.team = team}, or an active set and its pSync. */
enum {
    CORE_SYNC_BYTES = SIM_SYNC_BYTES
};
struct core_members {
    core_team team;
    int start, log_stride, size;
    void *psync;
};

/* into[i] = into[i] OP from[i]; the arrays do not overlap. */
typedef void core_kernel(void *restrict into, const void *restrict from, size_t count);

/* Collectives. Those that return int give nonzero for the invalid team. */
void core_barrier_all(void);
void core_barrier(const struct core_members *members);
int core_sync(const struct core_members *members);
int core_broadcast(const struct core_members *members, void *dest, const void *source, size_t count,
                   int root, sim_how how);
int core_collect(const struct core_members *members, void *dest, const void *source, size_t count,
                 sim_how how);
int core_fcollect(const struct core_members *members, void *dest, const void *source, size_t count,
                  sim_how how);
int core_alltoall(const struct core_members *members, void *dest, const void *source,
                  ptrdiff_t dest_stride, ptrdiff_t source_stride, size_t count, sim_how how);
/* `how` holds the operation, and for a scan SIM_INCLUSIVE or SIM_EXCLUSIVE. */
int core_reduce(const struct core_members *members, void *dest, const void *source, size_t count,
                core_kernel *kernel, sim_how how);
int core_scan(const struct core_members *members, void *dest, const void *source, size_t count,
              core_kernel *kernel, sim_how how);

#endif
