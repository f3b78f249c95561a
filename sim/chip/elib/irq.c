/* Interrupts and registers. */
#include "sim/chip/elib/elib.h"

static uint32_t bit_of(unsigned irq)
{
    if (irq >= SIM_INTERRUPTS)
        sim_misuse("irq is %d: the interrupts are 0 to %d", (int)irq, SIM_INTERRUPTS - 1);
    return 1U << irq;
}

void(e_irq_attach)(e_irq_type_t irq, e_irqhandler_t handler)
{
    ELIB_ENTER();
    bit_of(irq);
    sim_interrupts_attach(irq, handler);
}

void e_irq_set(unsigned row, unsigned col, e_irq_type_t irq)
{
    ELIB_ENTER();
    const uintptr_t latch = elib_address_on(row, col, (void *)SIM_REG_ILATST);
    sim_race_library_access(latch, sizeof(uint32_t), SIM_USE_STORE);
    sim_exact_write_register(latch, bit_of(irq));
}

void e_irq_clear(unsigned row, unsigned col, e_irq_type_t irq)
{
    ELIB_ENTER();
    sim_exact_write_register(elib_address_on(row, col, (void *)SIM_REG_ILATCL), bit_of(irq));
}

void elib_mask(unsigned irq, bool masked)
{
    const uint32_t others = sim_exact_read_register(SIM_REG_IMASK) & ~bit_of(irq);
    sim_exact_write_register(SIM_REG_IMASK, masked ? others | bit_of(irq) : others);
}

void e_irq_mask(e_irq_type_t irq, e_bool_t state)
{
    ELIB_ENTER();
    elib_mask(irq, state);
}

void e_irq_global_mask(e_bool_t state)
{
    ELIB_ENTER();
    sim_interrupts_enable(!state);
}

static uintptr_t checked(e_core_reg_id_t reg_id)
{
    if (!sim_exact_is_local(reg_id) || (uintptr_t)reg_id < SIM_REGISTERS_AT)
        sim_misuse("reg_id is 0x%x: give one of E_REG_*", reg_id);
    return reg_id;
}

unsigned e_reg_read(e_core_reg_id_t reg_id)
{
    ELIB_ENTER();
    return elib_read_register(checked(reg_id));
}

void e_reg_write(e_core_reg_id_t reg_id, unsigned val)
{
    ELIB_ENTER();
    sim_exact_write_register(checked(reg_id), val);
}
