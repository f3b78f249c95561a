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
    return chip_pe;
}

static inline int port_pe_count(void)
{
    return chip_pe_count;
}

static inline int port_rows(void)
{
    return (int)chip_workgroup.rows;
}

static inline int port_cols(void)
{
    return (int)chip_workgroup.cols;
}

static inline bool port_is_symmetric(const void *address, int pe)
{
    (void)pe;
    return address && (uintptr_t)address < CHIP_SRAM_BYTES;
}

static inline void *port_pointer(const void *symmetric, int pe)
{
    return port_is_symmetric(symmetric, pe) ? chip_address(pe, (uintptr_t)symmetric) : NULL;
}

static inline void port_put(uintptr_t ctx, int pe, port_offset to, const void *from, size_t bytes)
{
    (void)ctx;
    chip_copy(chip_address(pe, to), from, bytes);
}

static inline void port_get(uintptr_t ctx, int pe, void *to, port_offset from, size_t bytes)
{
    (void)ctx;
    chip_copy(to, chip_address(pe, from), bytes);
}

CHIP_INLINE void port_store(int pe, port_offset to, uint64_t value, size_t size)
{
    volatile void *const address = chip_address(pe, to);
    if (size == 8)
        *(volatile uint64_t *)address = value;
    else if (size == 4)
        *(volatile uint32_t *)address = (uint32_t)value;
    else if (size == 2)
        *(volatile uint16_t *)address = (uint16_t)value;
    else
        *(volatile uint8_t *)address = (uint8_t)value;
}

CHIP_INLINE uint64_t port_load(int pe, port_offset from, size_t size)
{
    return port_load_own(chip_address(pe, from), size);
}

/* Elements of a word or more are aligned, so a program that moves only those links the least. */
CHIP_INLINE void chip_copy_elements(void *to, const void *from, size_t bytes, sim_flags flags)
{
    if (flags & SIM_NONBLOCKING)
        chip_copy_nonblocking(to, from, bytes);
    else if (sim_element_size(flags) < sizeof(uint32_t))
        chip_copy_bytes(to, from, bytes);
    else
        chip_copy(to, from, bytes);
}

CHIP_INLINE void port_put_elements(uintptr_t ctx, int pe, port_offset to, const void *from,
                                   size_t bytes, sim_flags flags)
{
    (void)ctx;
    chip_copy_elements(chip_address(pe, to), from, bytes, flags);
}

CHIP_INLINE void port_get_elements(uintptr_t ctx, int pe, void *to, port_offset from, size_t bytes,
                                   sim_flags flags)
{
    (void)ctx;
    chip_copy_elements(to, chip_address(pe, from), bytes, flags);
}

static inline void port_move(void *to, const void *from, size_t bytes)
{
    chip_copy(to, from, bytes);
}

static inline bool port_testset(int pe)
{
    return chip_testset(pe, &chip_core.lock);
}

static inline void port_release(int pe)
{
    *(volatile uint32_t *)chip_address(pe, (uintptr_t)&chip_core.lock) = 0;
}

static inline port_offset port_token(void)
{
    return chip_entry(chip_pe) + 1;
}

/* The chip cannot count zeros, but a power of two's exponent is its bit's number. */
static inline int port_bit_number(uint32_t bit)
{
    uint32_t real;
    __asm__("float %0, %1" : "=r"(real) : "r"(bit));
    return (int)(((real >> 23) + 1) % 32); /* its bias is 127 */
}

static inline void port_idle(void)
{
}

static inline void port_await_dma(void)
{
    while (chip_dma_status() & chip_dma_awaited)
        continue;
    chip_dma_awaited = 0;
}

static inline bool port_is_ending(void)
{
    return chip_ends_job;
}

/* Until the byte is not 0, or port_is_ending. */
CHIP_INLINE void chip_await_flag(const uint8_t *flag)
{
    uint32_t seen;
    __asm__ volatile("1: ldrb %0, %1\norr %0, %0, %2\nbeq 1b"
                     : "=&r"(seen)
                     : "m"(*flag), "r"(chip_ends_job)
                     : "cc", "memory");
}
#define PORT_AWAIT_FLAG chip_await_flag

#include "libshmem/port/bare.h"

#endif
