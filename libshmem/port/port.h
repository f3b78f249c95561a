/*
 * The seam below the core: all that it asks of a machine. The build picks a port by include
 * path. Its port_types.h defines the following, and its port_inline.h the functions below.
 *
 *   port_offset        an integer type: a place in any PE's symmetric memory
 *   PORT_POSTS_WRITES  whether a read can overtake a write (see core/order.h)
 *   PORT_POSTED_PES    if so, the most PEs there can be; otherwise 1
 *   PORT_THREADS       whether a PE may have threads
 *   PORT_TEAMS         slots for teams, a power of two, the three fixed ones included
 *   PORT_CHUNK_BYTES   how much stack a reduction may take, twice; at least 16
 */
#ifndef PORT_PORT_H
#define PORT_PORT_H

#include <stdbool.h>

#include "sim/abi/event.h"

#include "port_types.h"

/* Life. port_start comes with the first init and port_stop after the last finalize. */
static inline void port_start(void);
static inline void port_stop(void);
static inline _Noreturn void port_exit_all(int status);
static inline int port_my_pe(void);
static inline int port_pe_count(void);
static inline int port_rows(void);
static inline int port_cols(void);

/* Events. Where nothing reads them these are empty, and the compiler drops the event. */
static inline void port_begin(const struct sim_event *event);
static inline void port_end(struct sim_event *event, uintptr_t result);
/* False if a plain question, such as shmem_my_pe, needs none. */
static inline bool port_observes_queries(void);
/*
 * Shortcuts for the core's functions, with no event. One that returns false has done nothing.
 * PORT_SLOW_PATH marks the function that takes the long way, and keeps it out of the short one.
 */
static inline bool port_fast_put(uintptr_t ctx, void *dest, const void *source, size_t count,
                                 int pe, sim_flags flags);
static inline bool port_fast_get(uintptr_t ctx, void *dest, const void *source, size_t count,
                                 int pe, sim_flags flags);
static inline bool port_fast_atomic(uintptr_t ctx, const void *dest, const void *operands,
                                    void *fetched, int pe, sim_flags flags);
/* For osh_barrier_all, which must go on the long way at once if this returns false. */
static inline bool port_fast_barrier(void);

/* Addresses. */
static inline bool port_is_symmetric(const void *address);
static inline port_offset port_offset_of(const volatile void *symmetric);
/*
 * Symmetric memory for the core's own use: `storage`, if the library's globals are always
 * symmetric, or else the place `at` in an area that the port sets aside.
 */
static inline port_offset port_control_offset(const void *storage, size_t at);
static inline void *port_own(port_offset offset);
static inline void *port_pointer(const void *symmetric, int pe); /* null if there is none */
static inline size_t port_bytes(size_t count, size_t element_size);

/* Remote memory. An aligned 1, 2, 4 or 8 bytes are moved by one load and one store. */
static inline void port_put(uintptr_t ctx, int pe, port_offset to, const void *from, size_t bytes);
static inline void port_get(uintptr_t ctx, int pe, void *to, port_offset from, size_t bytes);
/* For collectives. `from_pe` is the caller unless port_meets(). */
static inline void port_copy(int to_pe, port_offset to, int from_pe, port_offset from,
                             size_t bytes);
/* Between two addresses, either of which may have come from port_pointer. */
static inline void port_move(void *to, const void *from, size_t bytes);
/* TESTSET on a PE's lock word: true if it was free. Releasing it is a write like any other. */
static inline bool port_testset(int pe);
static inline void port_release(int pe);
/* One load of the caller's own memory, of 1, 2, 4 or 8 bytes. */
static inline uint64_t port_load_own(const volatile void *address, size_t size);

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

/* Waiting, until `ready` returns true. It looks at [watched, watched + bytes) of own memory. */
typedef bool port_ready(void *argument);
static inline void port_wait(port_ready *ready, void *argument, port_offset watched, size_t bytes);
/* Waiting for another PE's memory, whose change nobody announces. */
static inline void port_wait_remote(port_ready *ready, void *argument);
/* The caller may be polling: a test failed, or it read `value` at `place` and changed nothing. */
static inline void port_idle(void);
static inline void port_polled(uintptr_t place, uint64_t value);

/*
 * The host's synchronization, which replaces the mesh's tree where port_meets(). `key` tells
 * groups with the same members apart. port_gather returns true in one member when all have come,
 * and false in the others when that one has called port_dismiss.
 */
static inline bool port_meets(void);
static inline void port_meet(const struct sim_set *set, port_offset key);
static inline bool port_gather(const struct sim_set *set, port_offset key);
static inline void port_dismiss(const struct sim_set *set, port_offset key);
/*
 * A short broadcast in one meeting: the root, which alone gives `from`, leaves the bytes there, and
 * each member that gives `to` takes them. False, in every member, if there is no room for them.
 */
static inline bool port_hand_out(const struct sim_set *set, port_offset key, void *to,
                                 const void *from, size_t bytes);
/* How many of `members` should share a collective's moving of `bytes` for each of them. */
static inline int port_workers(int members, size_t bytes);
/* The final finalize, where PEs that have left main count as present; false to use a barrier. */
static inline bool port_finalize_barrier(void);

/* Guards the core's tables against the PE's other threads. */
static inline void port_lock_tables(void);
static inline void port_unlock_tables(void);

/* The heap. Every PE makes the same calls and gets the same offsets. Null or false if full. */
void *port_heap_allocate(size_t alignment, size_t bytes); /* a power of two, or 0 */
bool port_heap_resize(void *block, size_t bytes);         /* in place */
size_t port_heap_block_bytes(const void *block);
void port_heap_zero(void *block, size_t bytes);
void port_heap_release(void *block);
/* The label of the live block that holds an address; false if there is none, or no labels. */
static inline bool port_heap_set_name(const void *address, const char *name);
static inline bool port_heap_get_name(const void *address, char *name, size_t room);
/* The break lies above every block. Raising it takes memory; lowering it frees all that is above.
 */
void *port_heap_break(void);
bool port_heap_set_break(const void *address);

#include "port_inline.h"

#endif
