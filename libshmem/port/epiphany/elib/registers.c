/* Registers, interrupts and timers. */
#include "sim/chip/elib/include/e_lib.h"
#include <stdint.h>

enum {
    BRANCH_OPCODE = 0xe8, /* above it, the distance in halfwords */
    BRANCH_DISTANCE_SHIFT = 8,
    TIMER_MODE_MASK = 0xf,
};

/* The chip maps its registers only at global addresses. */
static volatile unsigned *register_on(unsigned row, unsigned col, e_core_reg_id_t reg_id)
{
    return e_get_global_address(row, col, (void *)reg_id);
}

#define READ_REGISTER(name, value) __asm__ volatile("movfs %0, " name : "=r"(value) : : "memory")
#define WRITE_REGISTER(name, value) __asm__ volatile("movts " name ", %0" : : "r"(value) : "memory")

unsigned e_reg_read(e_core_reg_id_t reg_id)
{
    unsigned value;
    if (reg_id == E_REG_CONFIG)
        READ_REGISTER("config", value);
    else if (reg_id == E_REG_STATUS)
        READ_REGISTER("status", value);
    else
        value = *register_on(E_SELF, E_SELF, reg_id);
    return value;
}

void e_reg_write(e_core_reg_id_t reg_id, unsigned val)
{
    if (reg_id == E_REG_CONFIG)
        WRITE_REGISTER("config", val);
    else if (reg_id == E_REG_STATUS)
        WRITE_REGISTER("status", val);
    else
        *register_on(E_SELF, E_SELF, reg_id) = val;
}

void(e_irq_attach)(e_irq_type_t irq, e_irqhandler_t handler)
{
    const uintptr_t vector = irq * sizeof(uint32_t);
    *(volatile uint32_t *)vector =
        ((uintptr_t)handler - vector) / 2 << BRANCH_DISTANCE_SHIFT | BRANCH_OPCODE;
}

void e_irq_set(unsigned row, unsigned col, e_irq_type_t irq)
{
    *register_on(row, col, E_REG_ILATST) = 1U << irq;
}

void e_irq_clear(unsigned row, unsigned col, e_irq_type_t irq)
{
    *register_on(row, col, E_REG_ILATCL) = 1U << irq;
}

void e_irq_mask(e_irq_type_t irq, e_bool_t state)
{
    unsigned mask;
    READ_REGISTER("imask", mask);
    WRITE_REGISTER("imask", state ? mask | 1U << irq : mask & ~(1U << irq));
}

void e_irq_global_mask(e_bool_t state)
{
    if (state)
        __asm__ volatile("gid" : : : "memory");
    else
        __asm__ volatile("gie" : : : "memory");
}

unsigned e_ctimer_get(e_ctimer_id_t timer)
{
    unsigned value;
    if (timer)
        READ_REGISTER("ctimer1", value);
    else
        READ_REGISTER("ctimer0", value);
    return value;
}

unsigned e_ctimer_set(e_ctimer_id_t timer, unsigned int val)
{
    if (timer)
        WRITE_REGISTER("ctimer1", val);
    else
        WRITE_REGISTER("ctimer0", val);
    return val;
}

unsigned e_ctimer_start(e_ctimer_id_t timer, e_ctimer_config_t config)
{
    const unsigned shift = timer ? 8 : 4;
    unsigned modes;
    READ_REGISTER("config", modes);
    modes &= ~(TIMER_MODE_MASK << shift);
    WRITE_REGISTER("config", modes);
    const unsigned value = e_ctimer_get(timer);
    WRITE_REGISTER("config", modes | config << shift);
    return value;
}

unsigned e_ctimer_stop(e_ctimer_id_t timer)
{
    return e_ctimer_start(timer, E_CTIMER_OFF);
}

void e_wait(e_ctimer_id_t timer, unsigned int clicks)
{
    e_ctimer_set(timer, clicks);
    e_ctimer_start(timer, E_CTIMER_CLK);
    while (e_ctimer_get(timer) != 0)
        continue;
}
