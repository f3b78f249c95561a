/* The chip; libshmem/port/port.h says what these do. Nothing watches a core, or shares it. */
#ifndef PORT_EPIPHANY_INLINE_H
#define PORT_EPIPHANY_INLINE_H

#include "libshmem/port/epiphany/chip.h"

void port_heap_stop(void);

static inline void port_start(void)
{
    chip_roll_call();
}

static inline void port_stop(void)
{
    port_heap_stop();
}

static inline bool port_finalize_barrier(void)
{
    chip_roll_call();
    return true;
}

static inline void port_exit_all(int status)
{
    chip_exit_all(status);
}

static inline int port_my_pe(void)
{
    return chip_core.pe;
}

static inline int port_pe_count(void)
{
    return chip_core.pe_count;
}

static inline int port_rows(void)
{
    return (int)chip_workgroup.rows;
}

static inline int port_cols(void)
{
    return (int)chip_workgroup.cols;
}

static inline bool port_is_symmetric(const void *address)
{
    return address && (uintptr_t)address < CHIP_SRAM_BYTES;
}

static inline void *port_pointer(const void *symmetric, int pe)
{
    return port_is_symmetric(symmetric) ? chip_address(pe, (uintptr_t)symmetric) : NULL;
}

static inline void port_put(uintptr_t ctx, int pe, port_offset to, const void *from, size_t bytes)
{
    (void)ctx;
    chip_put(pe, to, from, bytes);
}

static inline void port_get(uintptr_t ctx, int pe, void *to, port_offset from, size_t bytes)
{
    (void)ctx;
    chip_get(pe, to, from, bytes);
}

static inline void port_move(void *to, const void *from, size_t bytes)
{
    chip_copy(to, from, bytes);
}

static inline bool port_testset(int pe)
{
    return chip_testset(pe);
}

static inline void port_release(int pe)
{
    *(volatile uint32_t *)chip_address(pe, (uintptr_t)&chip_core.lock) = 0;
}

static inline void port_idle(void)
{
}

static inline bool port_is_ending(void)
{
    return chip_core.ends_job;
}

#include "libshmem/port/bare.h"

#endif
