/*
 * The seam below the portable layer: all that it asks of a machine. The build picks a port by
 * include path. Its port_types.h defines the following, and its port_inline.h the functions below.
 *
 *   port_offset        an integer type: a place in any PE's symmetric memory
 *   PORT_BARE          whether it includes bare.h: each PE has a processor, and nothing watches it
 *   PORT_POSTS_WRITES  whether a read can overtake a write (see portable/order.h)
 *   PORT_POSTED_PES    if so, the most PEs there can be; otherwise 1
 *   PORT_DIRTY_BITS    and how many bits say which are dirty: a power of two, at most 32
 *   PORT_THREADS       whether a PE may have threads
 *   PORT_TEAMS         slots for teams, a power of two, the three fixed ones included
 *   PORT_CHUNK_BYTES   how much of a reduction is done at once, in rank order
 *   PORT_TREE_BYTES    and up a tree; either is kept on the stack
 */
#ifndef PORT_PORT_H
#define PORT_PORT_H

#include <stdbool.h>

#include "sim/abi/event.h"

#include "port_types.h"

/* ---- What every machine must give ---- */

/* Life. port_start comes with the first init and port_stop after the last finalize. */
static inline void port_start(void);
static inline void port_stop(void);
static inline _Noreturn void port_exit_all(int status);
static inline int port_my_pe(void);
static inline int port_pe_count(void);
static inline int port_rows(void);
static inline int port_cols(void);
/* The last finalize's barrier, which counts PEs that have left main; false for an ordinary one. */
static inline bool port_finalize_barrier(void);

/* Addresses. */
static inline bool port_is_symmetric(const void *address, int pe);
static inline void *port_pointer(const void *symmetric, int pe); /* null if there is none */

/* Remote memory. An aligned 1, 2, 4 or 8 bytes are moved by one load and one store. */
static inline void port_put(uintptr_t ctx, int pe, port_offset to, const void *from, size_t bytes);
static inline void port_get(uintptr_t ctx, int pe, void *to, port_offset from, size_t bytes);
/* The library's own access to an aligned 1, 2, 4 or 8 bytes. */
static inline void port_store(int pe, port_offset to, uint64_t value, size_t size);
static inline uint64_t port_load(int pe, port_offset from, size_t size);
/*
 * The program's transfers, whose flags give the elements' size. One that is SIM_NONBLOCKING may go
 * on after it returns, until the next port_order or port_complete.
 */
static inline void port_put_elements(uintptr_t ctx, int pe, port_offset to, const void *from,
                                     size_t bytes, sim_flags flags);
static inline void port_get_elements(uintptr_t ctx, int pe, void *to, port_offset from,
                                     size_t bytes, sim_flags flags);
/* Between two addresses, either of which may have come from port_pointer. */
static inline void port_move(void *to, const void *from, size_t bytes);
/* TESTSET on a PE's lock word: true if it was free. Releasing it is a write like any other. */
static inline bool port_testset(int pe);
static inline void port_release(int pe);

/*
 * A port whose writes are posted also defines these, for portable/drain.c:
 *
 *   port_offset port_token(void)       a byte of each PE, whose top bit only the caller changes
 *   int port_bit_number(uint32_t bit)  of a power of two
 */

/* A test failed, and the caller may be polling. */
static inline void port_idle(void);

/* The heap. Every PE makes the same calls and gets the same offsets. Null or false if full. */
void *port_heap_allocate(size_t alignment, size_t bytes); /* a power of two, or 0 */
bool port_heap_resize(void *block, size_t bytes);         /* in place */
size_t port_heap_block_bytes(const void *block);
void port_heap_zero(void *block, size_t bytes);
void port_heap_release(void *block);
/* The break is above every block. Raising it takes memory; lowering it frees all above it. */
void *port_heap_break(void);
bool port_heap_set_break(const void *address);

/* ---- What a machine may give. One that does not includes bare.h, which has all of these. ---- */

/* Every PE has been through port_start, and they may now agree on something. */
static inline void port_all_started(void (*barrier)(void));

/* Addresses, where an offset is not simply the local address. */
static inline port_offset port_offset_of(const volatile void *symmetric);
static inline void *port_own(port_offset offset);
/*
 * Symmetric memory for the library's own use: `storage`, if its globals are always symmetric, or
 * else the place `at` in an area that the port sets aside.
 */
static inline port_offset port_control_offset(const void *storage, size_t at);
/* False if port_pointer is null for every other PE, as across a network. */
static inline bool port_shares_memory(void);
static inline size_t port_bytes(size_t count, size_t element_size);
/* One load of the caller's own memory, of 1, 2, 4 or 8 bytes. */
static inline uint64_t port_load_own(const volatile void *address, size_t size);

/* Events. Where nothing reads them these are empty, and the compiler drops the event. */
static inline void port_begin(const struct sim_event *event);
static inline void port_end(struct sim_event *event, uintptr_t result);
/* False if a plain question, such as shmem_my_pe, needs none. */
static inline bool port_observes_queries(void);

/*
 * Fast paths, which do a whole call without the portable layer. One that returns false has done
 * nothing. PORT_SLOW_PATH marks the function that then runs, so that it is not inlined.
 */
static inline bool port_fast_put(uintptr_t ctx, void *dest, const void *source, size_t count,
                                 int pe, sim_flags flags);
static inline bool port_fast_get(uintptr_t ctx, void *dest, const void *source, size_t count,
                                 int pe, sim_flags flags);
static inline bool port_fast_atomic(uintptr_t ctx, const void *dest, const void *operands,
                                    void *fetched, int pe, sim_flags flags);
static inline bool port_fast_barrier(void); /* for shmem_barrier_all */

/*
 * Late delivery. port_defer may keep a copy of `job` and run it later, and then returns true.
 * port_complete finishes what is pending on a context, for one PE or PORT_EVERY_PE; port_order
 * only keeps it ahead of what follows.
 */
enum {
    PORT_EVERY_PE = -1
};
typedef void port_task(const void *job);
static inline bool port_defer(uintptr_t ctx, int pe, port_task *task, const void *job,
                              size_t job_bytes);
static inline void port_complete(uintptr_t ctx, int pe);
static inline void port_order(uintptr_t ctx);

/* Sleeping until `ready` returns true. It looks at [watched, watched + bytes) of own memory. */
typedef bool port_ready(void *argument);
static inline void port_wait(port_ready *ready, void *argument, port_offset watched, size_t bytes);
/* Waiting for another PE's memory, whose change nobody announces. */
static inline void port_wait_remote(port_ready *ready, void *argument);
/* The caller read `value` at `place` and changed nothing, so it may be polling. */
static inline void port_polled(uintptr_t place, uint64_t value);

/* A central barrier, for portable/central.c. The answer must be the same on every PE. */
struct sim_barrier;
static inline bool port_has_central_barrier(void);
/* Members hold it from before a collective until after. `key` tells groups of one set apart. */
static inline struct sim_barrier *port_barrier_get(const struct sim_set *set, port_offset key);
static inline void port_barrier_put(struct sim_barrier *barrier);
static inline void port_barrier_wait(struct sim_barrier *barrier, const struct sim_set *set);
/* True in one member when all have arrived; false in the rest when that one has released them. */
static inline bool port_barrier_elect(struct sim_barrier *barrier, const struct sim_set *set);
static inline void port_barrier_release(struct sim_barrier *barrier);
/* Memory for one member to write before the next wait and all to read after it; or null in all. */
static inline void *port_bounce_buffer(const struct sim_barrier *barrier, size_t bytes);
/* How many of `members` should share a collective's moving of `bytes` for each of them. */
static inline int port_workers(int members, size_t bytes);
/* For collectives. Without a central barrier, `from_pe` is the caller. */
static inline void port_copy(int to_pe, port_offset to, int from_pe, port_offset from,
                             size_t bytes);

/* Threads: guards the library's tables against the PE's others. */
static inline void port_lock_tables(void);
static inline void port_unlock_tables(void);

/* The label of the live block that holds an address; false if there is none, or no labels. */
static inline bool port_heap_set_name(const void *address, const char *name);
static inline bool port_heap_get_name(const void *address, char *name, size_t room);

#include "port_inline.h"

#endif
