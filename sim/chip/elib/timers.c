/* As in the eSDK, any id but 0 means timer 1. */
#include "sim/chip/elib/elib.h"
#include "sim/chip/together.h"

static uintptr_t register_of(unsigned timer)
{
    return timer ? SIM_REG_CTIMER1 : SIM_REG_CTIMER0;
}

void elib_timer_start(unsigned timer, uint32_t mode)
{
    const unsigned shift = timer ? 8 : 4;
    sim_interrupts_catch_up();
    sim_interrupts_hold();
    sim_exact_write_register(SIM_REG_CONFIG,
                             (sim_exact.own.registers->config & ~(0xfU << shift)) | mode << shift);
    sim_interrupts_release();
}

unsigned e_ctimer_get(e_ctimer_id_t timer)
{
    ELIB_ENTER();
    return sim_exact_read_register(register_of(timer));
}

unsigned e_ctimer_set(e_ctimer_id_t timer, unsigned int val)
{
    ELIB_ENTER();
    sim_exact_write_register(register_of(timer), val);
    return val;
}

unsigned e_ctimer_start(e_ctimer_id_t timer, e_ctimer_config_t config)
{
    ELIB_ENTER();
    const unsigned value = sim_exact_read_register(register_of(timer));
    elib_timer_start(timer, config);
    return value;
}

unsigned e_ctimer_stop(e_ctimer_id_t timer)
{
    ELIB_ENTER();
    elib_timer_start(timer, E_CTIMER_OFF);
    return sim_exact_read_register(register_of(timer));
}

void e_wait(e_ctimer_id_t timer, unsigned int clicks)
{
    ELIB_ENTER();
    sim_exact_write_register(register_of(timer), clicks);
    elib_timer_start(timer, E_CTIMER_CLK);
    sim_together_pause(sim_interrupts_await_timer, timer != E_CTIMER_0, clicks);
}
