/*
 * The part of port.h that is the same on any bare machine: one thread a core, no observer, no late
 * delivery and no central barrier. A port_inline.h includes it after defining the rest, and these:
 *
 *   port_is_ending   true in the exit handlers of shmem_global_exit, which wait for nobody
 *   port_await_dma   returns when the library's DMA has sent all its writes and has all its reads
 */
#ifndef PORT_BARE_H
#define PORT_BARE_H

#define PORT_SLOW_PATH
#define PORT_ONE_COPY __attribute__((noinline))

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static inline void port_all_started(void (*barrier)(void))
{
}

static inline void port_begin(const struct sim_event *event)
{
}

static inline void port_end(struct sim_event *event, uintptr_t result)
{
    __asm__ volatile(""); /* to make a call before it a jump, gcc would copy the epilogue */
}

static inline bool port_observes_queries(void)
{
    return false;
}

static inline bool port_fast_put(uintptr_t ctx, void *dest, const void *source, size_t count,
                                 int pe, sim_flags flags)
{
    return false;
}

static inline bool port_fast_get(uintptr_t ctx, void *dest, const void *source, size_t count,
                                 int pe, sim_flags flags)
{
    return false;
}

static inline bool port_fast_atomic(uintptr_t ctx, const void *dest, const void *operands,
                                    void *fetched, int pe, sim_flags flags)
{
    return false;
}

static inline bool port_fast_barrier(void)
{
    return false;
}

/* Sizes are powers of two, and a multiplication is long and slow on the chip. */
static inline size_t port_bytes(size_t count, size_t element_size)
{
    if (__builtin_constant_p(element_size))
        return count * element_size;
    while (element_size >>= 1)
        count += count;
    return count;
}

static inline port_offset port_offset_of(const volatile void *symmetric)
{
    return (uintptr_t)symmetric;
}

static inline void *port_own(port_offset offset)
{
    return (void *)offset;
}

static inline port_offset port_control_offset(const void *storage, size_t at)
{
    return port_offset_of(storage);
}

static inline bool port_shares_memory(void)
{
    return true;
}

static inline void port_copy(int to_pe, port_offset to, int from_pe, port_offset from, size_t bytes)
{
    port_put(SIM_CTX_LIBRARY, to_pe, to, port_own(from), bytes);
}

static inline uint64_t port_load_own(const volatile void *address, size_t size)
{
    if (size == 8)
        return *(const volatile uint64_t *)address;
    if (size == 4)
        return *(const volatile uint32_t *)address;
    if (size == 2)
        return *(const volatile uint16_t *)address;
    __asm__ volatile("" : : : "memory"); /* gcc would widen a volatile byte in two more steps */
    return *(const uint8_t *)address;
}

static inline bool port_defer(uintptr_t ctx, int pe, port_task *task, const void *job,
                              size_t job_bytes)
{
    return false;
}

static inline void port_complete(uintptr_t ctx, int pe)
{
    /* DMA leaves its PE dirty, and the drain that follows begins with port_order. */
}

static inline void port_order(uintptr_t ctx)
{
    port_await_dma();
}

__attribute__((always_inline)) static inline void port_wait_remote(port_ready *ready,
                                                                   void *argument)
{
    while (!ready(argument) && !port_is_ending())
        port_idle();
    __asm__ volatile("" : : : "memory"); /* what was waited for is read afresh */
}

__attribute__((always_inline)) static inline void port_wait(port_ready *ready, void *argument,
                                                            port_offset watched, size_t bytes)
{
    port_wait_remote(ready, argument);
}

static inline void port_polled(uintptr_t place, uint64_t value)
{
}

static inline bool port_has_central_barrier(void)
{
    return false;
}

static inline struct sim_barrier *port_barrier_get(const struct sim_set *set, port_offset key)
{
    return NULL;
}

static inline void port_barrier_put(struct sim_barrier *barrier)
{
}

static inline void port_barrier_wait(struct sim_barrier *barrier, const struct sim_set *set)
{
}

static inline bool port_barrier_elect(struct sim_barrier *barrier, const struct sim_set *set)
{
    return false;
}

static inline void port_barrier_release(struct sim_barrier *barrier)
{
}

static inline void *port_bounce_buffer(const struct sim_barrier *barrier, size_t bytes)
{
    return NULL;
}

static inline int port_workers(int members, size_t bytes)
{
    return members;
}

static inline void port_lock_tables(void)
{
}

static inline void port_unlock_tables(void)
{
}

static inline bool port_heap_set_name(const void *address, const char *name)
{
    return false;
}

static inline bool port_heap_get_name(const void *address, char *name, size_t room)
{
    return false;
}

/* NOLINTEND(misc-unused-parameters) */
#pragma GCC diagnostic pop

#endif
