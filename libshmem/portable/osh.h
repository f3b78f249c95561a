/*
 * The untyped OpenSHMEM library, in freestanding C. An entry point in api/ is PORT_ENTER(), then
 * one of these calls. Types, operations and flags travel in a sim_flags.
 */
#ifndef LIBSHMEM_PORTABLE_OSH_H
#define LIBSHMEM_PORTABLE_OSH_H

#include <stdbool.h>

#include "sim/abi/event.h"

/* For a step whose size or operation is a constant in the caller, and must fold away. */
#define OSH_INLINE static inline __attribute__((always_inline))

/* The public handles, as integers. */
typedef uintptr_t osh_ctx;
typedef uintptr_t osh_team;

/* Setup. Thread levels are those of enum sim_thread_level. */
void osh_init(int requested); /* a thread level */
void osh_init_once(void);     /* start_pes */
void osh_finalize(void);
bool osh_initialized(void);
_Noreturn void osh_global_exit(int status);
int osh_thread_level(void);
int osh_my_pe(void);
int osh_pe_count(void);
bool osh_pe_accessible(int pe);
bool osh_address_accessible(const void *address, int pe);
void *osh_pointer(osh_team team, const void *address, int pe);

/* The symmetric heap. */
void *osh_allocate(size_t bytes);
void *osh_allocate_aligned(size_t alignment, size_t bytes);
void *osh_allocate_zeroed(size_t count, size_t size);
void *osh_reallocate(void *block, size_t bytes);
void osh_free(void *block);

/* The label of the block that holds an address. False, and an empty name, if none does. */
enum {
    OSH_NAME_BYTES = 64
};
bool osh_set_name(const void *address, const char *name);
bool osh_get_name(const void *address, char name[OSH_NAME_BYTES]);

/* Teams. `contexts` is the configuration's num_contexts, 0 by default. */
int osh_team_my_pe(osh_team team);
int osh_team_pe_count(osh_team team);
int osh_team_contexts(osh_team team); /* -1 for the invalid team */
int osh_team_translate(osh_team from, int pe, osh_team to);
int osh_team_split(osh_team parent, int start, int stride, int size, int contexts, osh_team *team);
int osh_team_split_2d(osh_team parent, int xrange, const int contexts[2], osh_team teams[2]);
void osh_team_destroy(osh_team team);

/* Contexts. */
enum {
    OSH_CTX_OPTIONS = 7 /* the bits that SHMEM_CTX_* use */
};
int osh_ctx_create(osh_team team, long options, osh_ctx *ctx);
void osh_ctx_destroy(osh_ctx ctx);
osh_team osh_ctx_team(osh_ctx ctx);
void osh_ctx_session(osh_ctx ctx); /* start and stop: hints, which no port has a use for */

/* Remote memory access. `count` is in elements. */
struct osh_strides {
    ptrdiff_t dest, source; /* in elements */
    size_t run, blocks;     /* `blocks` runs of `run` elements; iput and iget have runs of 1 */
};
void osh_put(osh_ctx ctx, void *dest, const void *source, size_t count, int pe, sim_flags flags);
void osh_get(osh_ctx ctx, void *dest, const void *source, size_t count, int pe, sim_flags flags);
void osh_put_strided(osh_ctx ctx, void *dest, const void *source, const struct osh_strides *strides,
                     int pe, sim_flags flags);
void osh_get_strided(osh_ctx ctx, void *dest, const void *source, const struct osh_strides *strides,
                     int pe, sim_flags flags);

/*
 * Atomics on 4 or 8 bytes. `operands` points at the value; for SIM_COMPARE_SWAP, at the value and
 * then the condition; for SIM_FETCH it is null. The old value goes to `fetched` unless that is
 * null, so a swap is SIM_SET with somewhere to fetch to.
 */
void osh_atomic(osh_ctx ctx, const void *dest, const void *operands, void *fetched, int pe,
                sim_flags flags);

/* Signals. SHMEM_SIGNAL_SET and SHMEM_SIGNAL_ADD equal these. */
enum {
    OSH_SIGNAL_SET = 1,
    OSH_SIGNAL_ADD = 2
};
struct osh_signal {
    uint64_t *address;
    uint64_t value;
    int operation;
};
void osh_put_signal(osh_ctx ctx, void *dest, const void *source, size_t count, int pe,
                    sim_flags flags, const struct osh_signal *signal);
uint64_t osh_signal_fetch(const uint64_t *address);

/*
 * Waits, or with SIM_NONBLOCKING tests. osh_wait returns whether the comparison held, and puts
 * the value it saw in `seen` unless that is null. osh_wait_many takes SIM_ALL (returns 0 or 1),
 * SIM_ANY (an index, or SIZE_MAX) or SIM_SOME (a count), and SIM_VECTOR.
 */
bool osh_wait(const volatile void *variable, int comparison, const void *value, void *seen,
              sim_flags flags);
size_t osh_wait_many(const volatile void *variables, size_t count, size_t *indices,
                     const int *status, int comparison, const void *values, sim_flags flags);

/* Ordering. */
void osh_fence(osh_ctx ctx);
void osh_quiet(osh_ctx ctx);
void osh_quiet_pes(osh_ctx ctx, const int *pes, size_t count);

/* Locks, in the first 32 bits of the variable. osh_test_lock returns 0 if it took the lock. */
void osh_set_lock(volatile void *lock);
int osh_test_lock(volatile void *lock);
void osh_clear_lock(volatile void *lock);

/* Who takes part in a collective: {.team = team}, or an active set and its pSync. */
enum {
    OSH_SYNC_BYTES = SIM_SYNC_BYTES
};
struct osh_members {
    osh_team team;
    int start, log_stride, size;
    void *psync;
    bool is_active_set;
};

/* into[i] = into[i] OP from[i]; the arrays do not overlap, and are not empty. */
typedef void osh_kernel(void *restrict into, const void *restrict from, size_t bytes);

/* Collectives. Those that return int give nonzero for the invalid team. */
void osh_barrier_all(void);
void osh_barrier(const struct osh_members *members);
int osh_sync(const struct osh_members *members);
int osh_broadcast(const struct osh_members *members, void *dest, const void *source, size_t count,
                  int root, sim_flags flags);
int osh_collect(const struct osh_members *members, void *dest, const void *source, size_t count,
                sim_flags flags);
int osh_fcollect(const struct osh_members *members, void *dest, const void *source, size_t count,
                 sim_flags flags);
int osh_alltoall(const struct osh_members *members, void *dest, const void *source,
                 ptrdiff_t dest_stride, ptrdiff_t source_stride, size_t count, sim_flags flags);
/* `how` holds the operation, and for a scan SIM_INCLUSIVE or SIM_EXCLUSIVE. */
int osh_reduce(const struct osh_members *members, void *dest, const void *source, size_t count,
               osh_kernel *kernel, sim_flags flags);
int osh_scan(const struct osh_members *members, void *dest, const void *source, size_t count,
             osh_kernel *kernel, sim_flags flags);

#endif
