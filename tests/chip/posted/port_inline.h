/* A bare machine on the test network; libshmem/port/port.h says what these do. */
#ifndef POSTED_PORT_INLINE_H
#define POSTED_PORT_INLINE_H

#include <stdlib.h>

static inline void port_start(void)
{
}

static inline void port_stop(void)
{
}

static inline bool port_finalize_barrier(void)
{
    return false;
}

static inline void port_exit_all(int status)
{
    exit(status);
}

static inline int port_my_pe(void)
{
    return network_my_pe();
}

static inline int port_pe_count(void)
{
    return network_pe_count();
}

static inline int port_rows(void)
{
    return 1;
}

static inline int port_cols(void)
{
    return network_pe_count();
}

static inline bool port_is_symmetric(const void *address, int pe)
{
    (void)pe;
    return network_holds(address);
}

/* A test stores through it with network_write. */
static inline void *port_pointer(const void *symmetric, int pe)
{
    (void)pe;
    return (void *)symmetric;
}

static inline void port_put(uintptr_t ctx, int pe, port_offset to, const void *from, size_t bytes)
{
    (void)ctx;
    network_write(pe, (void *)to, from, bytes);
}

static inline void port_get(uintptr_t ctx, int pe, void *to, port_offset from, size_t bytes)
{
    (void)ctx;
    network_read(pe, to, (const void *)from, bytes);
}

static inline void port_store(int pe, port_offset to, uint64_t value, size_t size)
{
    network_write(pe, (void *)to, &value, size);
}

static inline uint64_t port_load(int pe, port_offset from, size_t size)
{
    uint64_t value = 0;
    network_read(pe, &value, (const void *)from, size);
    return value;
}

static inline void port_put_elements(uintptr_t ctx, int pe, port_offset to, const void *from,
                                     size_t bytes, sim_flags flags)
{
    if (!(flags & SIM_NONBLOCKING) || !network_start_dma(pe, true, (void *)to, from, bytes))
        port_put(ctx, pe, to, from, bytes);
}

static inline void port_get_elements(uintptr_t ctx, int pe, void *to, port_offset from,
                                     size_t bytes, sim_flags flags)
{
    if (!(flags & SIM_NONBLOCKING) || !network_start_dma(pe, false, to, (const void *)from, bytes))
        port_get(ctx, pe, to, from, bytes);
}

static inline void port_await_dma(void)
{
    network_await_dma();
}

static inline void port_move(void *to, const void *from, size_t bytes)
{
    __builtin_memmove(to, from, bytes);
}

static inline bool port_testset(int pe)
{
    return network_testset(pe);
}

static inline void port_release(int pe)
{
    network_release(pe);
}

static inline port_offset port_token(void)
{
    static uint8_t tokens[NETWORK_MOST_PES];
    return (port_offset)&tokens[network_my_pe()];
}

static inline int port_bit_number(uint32_t bit)
{
    return __builtin_ctz(bit);
}

static inline void port_idle(void)
{
    network_yield();
}

static inline bool port_is_ending(void)
{
    return false;
}

#include "libshmem/port/bare.h"

#endif
