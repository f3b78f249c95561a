/* The port onto the simulator; libshmem/port/port.h says what each function does. */
#ifndef PORT_SIM_INLINE_H
#define PORT_SIM_INLINE_H

#include <pthread.h>

#include "libshmem/port/sim/fast_path.h"
#include "sim/pe/exit.h"
#include "sim/sync/barrier.h"
#include "sim/sync/wait.h"

/* The heap of the map that the library is linked with. */
void port_heap_start(void);
void port_heap_settle(void (*barrier)(void));
void port_heap_stop(void);

extern pthread_mutex_t port_tables_mutex;

void port_hooked_transfer(enum sim_access_kind kind, uintptr_t ctx, int pe, port_offset offset,
                          const void *local, size_t bytes);
void port_hooked_lock_word(enum sim_access_kind kind, int pe);
void port_finish_barrier(int round);

static inline bool port_hooked(void)
{
    return __builtin_expect(sim_self.hooked, 0);
}

static inline void port_start(void)
{
    sim_self_start();
    port_heap_start();
}

static inline void port_all_started(void (*barrier)(void))
{
    port_heap_settle(barrier);
}

static inline void port_stop(void)
{
    port_heap_stop();
    sim_self_stop();
}

static inline _Noreturn void port_exit_all(int status)
{
    sim_global_exit(status);
}

static inline int port_my_pe(void)
{
    return sim_self.pe;
}

static inline int port_pe_count(void)
{
    return sim_self.pes;
}

static inline int port_rows(void)
{
    return (int)sim_self.assignment->workgroup.rows;
}

static inline int port_cols(void)
{
    return (int)sim_self.assignment->workgroup.cols;
}

static inline void port_begin(const struct sim_event *event)
{
    sim_call.event = event;
    sim_call.began_observed = sim_self.observed;
    if (sim_call.began_observed)
        sim_hooks_begin(event);
}

static inline void port_end(struct sim_event *event, uintptr_t result)
{
    event->result = result;
    if (sim_call.began_observed || sim_self.observed)
        sim_hooks_end(event);
    sim_call.event = NULL;
}

static inline bool port_observes_queries(void)
{
    return sim_self.fast_path_pes == 0;
}

static inline bool port_is_symmetric(const void *address, int pe)
{
    return sim_is_symmetric(address, pe);
}

static inline port_offset port_offset_of(const volatile void *symmetric)
{
    return sim_offset_of(symmetric);
}

static inline port_offset port_control_offset(const void *storage, size_t at)
{
    (void)storage;
    return SIM_OFFSET_CONTROL + at;
}

static inline void *port_own(port_offset offset)
{
    return sim_address(sim_self.pe, offset);
}

static inline void *port_pointer(const void *symmetric, int pe)
{
    return pe == sim_self.pe || port_shares_memory() ? sim_pointer(symmetric, pe) : NULL;
}

static inline bool port_shares_memory(void)
{
    return !(sim_self.assignment->options & SIM_OPTION_NO_POINTERS);
}

static inline size_t port_bytes(size_t count, size_t element_size)
{
    return count * element_size;
}

static inline void port_put(uintptr_t ctx, int pe, port_offset to, const void *from, size_t bytes)
{
    if (port_hooked())
        port_hooked_transfer(SIM_ACCESS_PUT, ctx, pe, to, from, bytes);
    else
        sim_put(pe, to, from, bytes);
}

static inline void port_get(uintptr_t ctx, int pe, void *to, port_offset from, size_t bytes)
{
    if (port_hooked())
        port_hooked_transfer(SIM_ACCESS_GET, ctx, pe, from, to, bytes);
    else
        sim_get(pe, to, from, bytes);
}

static inline void port_store(int pe, port_offset to, uint64_t value, size_t size)
{
    uint64_t bytes;
    sim_store_aligned(&bytes, value, size);
    port_put(SIM_CTX_LIBRARY, pe, to, &bytes, size);
}

static inline uint64_t port_load(int pe, port_offset from, size_t size)
{
    uint64_t bytes = 0;
    port_get(SIM_CTX_LIBRARY, pe, &bytes, from, size);
    return sim_load_aligned(&bytes, size);
}

static inline void port_put_elements(uintptr_t ctx, int pe, port_offset to, const void *from,
                                     size_t bytes, sim_flags flags)
{
    (void)flags;
    port_put(ctx, pe, to, from, bytes);
}

static inline void port_get_elements(uintptr_t ctx, int pe, void *to, port_offset from,
                                     size_t bytes, sim_flags flags)
{
    (void)flags;
    port_get(ctx, pe, to, from, bytes);
}

static inline void port_copy(int to_pe, port_offset to, int from_pe, port_offset from, size_t bytes)
{
    if (port_hooked())
        sim_perform_hooked(&(struct sim_access){.kind = SIM_ACCESS_COPY,
                                                .pe = to_pe,
                                                .offset = to,
                                                .from_pe = from_pe,
                                                .from_offset = from,
                                                .bytes = bytes});
    else
        sim_put(to_pe, to, sim_address(from_pe, from), bytes);
}

static inline void port_move(void *to, const void *from, size_t bytes)
{
    sim_move(to, from, bytes);
}

#define PORT_LOCK_WORD(pe, at) ((int)sim_lock_stripe(at) + SIM_LOCK_WORDS * (pe))

static inline bool port_testset(int word)
{
    const int pe = word / SIM_LOCK_WORDS;
    if (port_hooked())
        port_hooked_lock_word(SIM_ACCESS_TESTSET, pe);
    return sim_lock_word_try(sim_core_of(pe), (unsigned)word % SIM_LOCK_WORDS);
}

static inline void port_release(int word)
{
    const int pe = word / SIM_LOCK_WORDS;
    if (port_hooked())
        port_hooked_lock_word(SIM_ACCESS_RELEASE, pe);
    sim_lock_word_release(sim_core_of(pe), (unsigned)word % SIM_LOCK_WORDS);
}

static inline uint64_t port_load_own(const volatile void *address, size_t size)
{
    return sim_load_scalar(address, size);
}

static inline bool port_defer(uintptr_t ctx, int pe, port_task *task, const void *job,
                              size_t job_bytes)
{
    return port_hooked() && sim_hooks_defer(ctx, pe, task, job, job_bytes);
}

static inline void port_complete(uintptr_t ctx, int pe)
{
    if (port_hooked())
        sim_hooks_quiet(ctx, pe);
    __atomic_thread_fence(__ATOMIC_SEQ_CST); /* no later load passes the stores */
}

static inline void port_order(uintptr_t ctx)
{
    if (port_hooked())
        sim_hooks_fence(ctx);
    __atomic_thread_fence(__ATOMIC_RELEASE); /* no later store passes them */
}

static inline void port_wait(port_ready *ready, void *argument, port_offset watched, size_t bytes)
{
    sim_wait(&(struct sim_wait){SIM_WAIT_MEMORY, ready, argument, &sim_self.core->eventcount,
                                watched, bytes});
}

static inline void port_wait_remote(port_ready *ready, void *argument)
{
    sim_wait(SIM_OWN_WAIT(SIM_WAIT_REMOTE, ready, argument));
}

static inline void port_idle(void)
{
    sim_idle();
}

static inline void port_polled(uintptr_t place, uint64_t value)
{
    sim_polled(place, value);
}

static inline bool port_fast_barrier(void)
{
    const int round = sim_barrier_try_world(); /* whose arrival completes earlier puts */
    if (__builtin_expect(round >= 0, 0))
        port_finish_barrier(round);
    return round != SIM_BARRIER_NOT_TRIED;
}

static inline bool port_has_central_barrier(void)
{
    return sim_self.central_barrier;
}

static inline struct sim_barrier *port_barrier_get(const struct sim_set *set, port_offset key)
{
    return sim_self.ending ? NULL : sim_barrier_get(set, key); /* a dead PE may hold its lock */
}

static inline void port_barrier_put(struct sim_barrier *barrier)
{
    sim_barrier_put(barrier);
}

static inline void port_barrier_wait(struct sim_barrier *barrier, const struct sim_set *set)
{
    sim_call.barrier_was_interrupted =
        !sim_barrier_wait(barrier, set, sim_call.barrier_is_interruptible);
}

static inline bool port_barrier_elect(struct sim_barrier *barrier, const struct sim_set *set)
{
    return sim_barrier_elect(barrier, set);
}

static inline void port_barrier_release(struct sim_barrier *barrier)
{
    sim_barrier_release(barrier);
}

static inline void *port_bounce_buffer(const struct sim_barrier *barrier, size_t bytes)
{
    return sim_barrier_bounce_buffer(barrier, bytes);
}

/*
 * A second worker costs every member a second turn on a CPU, and page tables for each member, so
 * it must have enough to move, and large groups get few.
 */
static inline int port_workers(int members, size_t bytes)
{
    const size_t bytes_per_worker = sim_self.oversubscribed ? 16384 : 4096, most_pairs = 16384;
    const size_t allowed =
        size_min(size_min((size_t)members, sim_self.cpus), most_pairs / (size_t)members);
    return (int)size_max(1, size_min(bytes / bytes_per_worker, allowed));
}

static inline bool port_finalize_barrier(void)
{
    sim_barrier_finalize();
    return true;
}

static inline void port_lock_tables(void)
{
    pthread_mutex_lock(&port_tables_mutex);
}

static inline void port_unlock_tables(void)
{
    pthread_mutex_unlock(&port_tables_mutex);
}

static inline bool port_heap_set_name(const void *address, const char *name)
{
    if (!sim_blocks_hold(address, 1))
        return false;
    sim_blocks_set_name(address, name);
    return true;
}

static inline bool port_heap_get_name(const void *address, char *name, size_t room)
{
    struct sim_block block;
    if (!sim_blocks_hold(address, 1) || !sim_blocks_find(address, &block))
        return false;
    memcpy(name, block.name, size_min(room, strlen(block.name) + 1));
    name[size_min(room - 1, strlen(block.name))] = '\0';
    return true;
}

#endif
