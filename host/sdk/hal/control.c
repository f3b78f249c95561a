/* Starting, signalling, halting and resetting cores, by call or by register. */
#include <stdio.h>

#include "host/sdk/hal/catch_up.h"
#include "host/sdk/hal/order.h"
#include "host/sdk/hal/seed.h"
#include "host/util/process.h"
#include "sim/segment/registers.h"
#include "sim/util/atomic.h"

enum {
    SYNC = 1 << E_SYNC,
    TRAP_NANOSECONDS = 200 * 1000,
    POLL_MICROSECONDS = 50,
    START_POLLS = 2000, /* a core that is halted, or in a debugger, never starts */
};

struct sim_register_view hal_register_view(uint32_t slot)
{
    return (struct sim_register_view){(void *)(hal_window(slot) + SIM_REGISTER_FILE_AT),
                                      &hal_board.segment.cores[slot], slot, &hal_board.segment};
}

host_core_mask hal_in_state(host_core_mask mask, enum sim_core_state state)
{
    host_core_mask found = 0;
    for (host_core_mask rest = mask; rest; rest &= rest - 1)
        if (sim_load(&hal_board.segment.cores[host_first_slot(rest)].state) == state)
            found |= rest & -rest;
    return found;
}

static void raise_on(host_core_mask mask, uint32_t interrupts)
{
    hal_order_before_signal(mask);
    for (host_core_mask rest = mask; rest; rest &= rest - 1) {
        const struct sim_register_view view = hal_register_view(host_first_slot(rest));
        sim_registers_raise(&view, interrupts);
    }
    hal_note_write(mask);
}

/* All of a workgroup is readied at once: readying a core would erase an early peer's signals. */
int hal_start(const char *caller, host_core_mask mask, host_core_mask group)
{
    if (!mask)
        return E_ERR;
    hal_trace(H_D1, caller, "%d cores from 0x%03x", __builtin_popcountll(mask),
              SIM_CHIP_FIRST_ID + host_first_slot(mask));
    if (hal_in_state(mask, SIM_CORE_EMPTY)) {
        struct host_draft request = host_draft_new("rearm");
        host_draft_add_number(&request, hal_in_state(group, SIM_CORE_EMPTY));
        hal_draft_add_context(&request);
        if (hal_ask(caller, &request) != E_OK)
            return E_ERR;
        hal_announce_cores(group);
        hal_early_writes_forget(hal_in_state(group, SIM_CORE_LOADED));
    }
    if (hal_in_state(mask, SIM_CORE_EXITED) == mask)
        hal_fail(caller,
                 "warning: leaving main halts a core: reset or load it before it can start");
    hal_await_debugger(hal_in_state(mask, SIM_CORE_LOADED));
    /* Under a seed it takes no time, so that cores started one by one start together. */
    if (!hal_is_seeded())
        hal_catch_up_include(mask);
    raise_on(hal_in_state(mask, SIM_CORE_LOADED) | hal_in_state(mask, SIM_CORE_RUNNING), SYNC);
    if (hal_is_seeded())
        return E_OK;
    /* What the host does next, such as a second start, must find them running. */
    for (int polls = 0; polls < START_POLLS && hal_in_state(mask, SIM_CORE_LOADED); polls++)
        hal_nap(POLL_MICROSECONDS);
    hal_order_after_start();
    return E_OK;
}

int ee_start_group(e_epiphany_t *dev, unsigned row, unsigned col, unsigned rows, unsigned cols)
{
    const host_core_mask mask = hal_core_mask(__func__, dev, row, col, rows, cols);
    return mask ? hal_start(__func__, mask, hal_group_mask(__func__, dev)) : E_ERR;
}

int e_start(e_epiphany_t *dev, unsigned row, unsigned col)
{
    const host_core_mask mask = hal_core_mask(__func__, dev, row, col, 1, 1);
    return mask ? hal_start(__func__, mask, hal_group_mask(__func__, dev)) : E_ERR;
}

int e_start_group(e_epiphany_t *dev)
{
    const host_core_mask mask = hal_group_mask(__func__, dev);
    return hal_start(__func__, mask, mask);
}

int e_signal(e_epiphany_t *dev, unsigned row, unsigned col)
{
    const host_core_mask mask = hal_core_mask(__func__, dev, row, col, 1, 1);
    hal_seed_before_write();
    raise_on(mask, 1 << E_USER_INT);
    return mask ? E_OK : E_ERR;
}

static int command(const char *caller, const char *name, host_core_mask mask)
{
    hal_note_write(mask);
    return mask ? hal_ask_about(caller, name, mask) : E_ERR;
}

/* Under a seed the core halts itself at its next step: a stopped process would keep the token. */
static int halt(const char *caller, host_core_mask mask)
{
    if (!mask || !hal_is_seeded()) {
        const int status = command(caller, "halt", mask);
        hal_order_after_look(mask);
        return status;
    }
    const struct sim_register_view view = hal_register_view(host_first_slot(mask));
    char error[SIM_ERROR_BYTES];
    hal_seed_before_write();
    sim_register_store(&view, SIM_REG_DEBUGCMD, SIM_DEBUG_HALTED, error);
    hal_order_after_look(mask);
    return E_OK;
}

int e_halt(e_epiphany_t *dev, unsigned row, unsigned col)
{
    return halt(__func__, hal_core_mask(__func__, dev, row, col, 1, 1));
}

/*
 * A core tells its host that it is done and then runs `trap`. On a board it has halted before the
 * host can answer; here it is given the time to, or it would halt after the resume and stay so.
 */
static int resume(const char *caller, host_core_mask mask)
{
    if (!mask)
        return E_ERR;
    const struct sim_register_view view = hal_register_view(host_first_slot(mask));
    if (!sim_load(&view.registers->halted)) {
        struct hal_catch_up catch_up;
        hal_catch_up_begin(&catch_up, mask);
        hal_catch_up_finish(&catch_up, TRAP_NANOSECONDS);
        hal_seed_pause(TRAP_NANOSECONDS);
    }
    hal_seed_before_write();
    char error[SIM_ERROR_BYTES];
    hal_order_before_signal(mask);
    sim_register_store(&view, SIM_REG_DEBUGCMD, 0, error);
    return command(caller, "resume", mask);
}

int e_resume(e_epiphany_t *dev, unsigned row, unsigned col)
{
    return resume(__func__, hal_core_mask(__func__, dev, row, col, 1, 1));
}

int hal_reset(const char *caller, host_core_mask mask)
{
    hal_seed_before_write();
    return command(caller, "reset", mask);
}

int e_reset_system(void)
{
    hal_trace(H_D1, __func__, "every core that no other program is using");
    hal_seed_before_write();
    return hal_board.segment.header ? hal_tell(__func__, "reset-all") : E_OK;
}

int e_reset_chip(void)
{
    return E_OK;
}

int e_reset_group(e_epiphany_t *dev)
{
    return hal_reset(__func__, hal_group_mask(__func__, dev));
}

int ee_reset_group(e_epiphany_t *dev, unsigned row, unsigned col, unsigned rows, unsigned cols)
{
    return hal_reset(__func__, hal_core_mask(__func__, dev, row, col, rows, cols));
}

int ee_reset_core(e_epiphany_t *dev, unsigned row, unsigned col)
{
    return ee_reset_group(dev, row, col, 1, 1);
}

__typeof__(ee_reset_core) ee_soft_reset_core __attribute__((alias("ee_reset_core")));
__typeof__(ee_reset_core) e_reset_core __attribute__((weak, alias("ee_reset_core")));

int hal_read_register(const char *caller, uint32_t slot, uint32_t offset, uint32_t *value)
{
    const struct sim_register_view view = hal_register_view(slot);
    char error[SIM_ERROR_BYTES];
    if (!sim_register_read(&view, offset, value, error))
        return hal_fail(caller, "%s", error);
    if (offset == E_REG_DEBUGSTATUS && !hal_is_seeded() && host_process_is_stopped(view.core->pid))
        *value |= SIM_DEBUG_HALTED;
    return E_OK;
}

int hal_write_register(const char *caller, uint32_t slot, uint32_t offset, uint32_t value)
{
    const host_core_mask mask = host_mask_of_slot(slot);
    if (offset == E_REG_DEBUGCMD)
        return value & SIM_DEBUG_HALTED ? halt(caller, mask) : resume(caller, mask);
    if (offset == E_REG_RESETCORE)
        return value & 1 ? hal_reset(caller, mask) : E_OK;
    if (offset == E_REG_ILATST && (value & SYNC)) {
        if (hal_start(caller, mask, mask) != E_OK)
            return E_ERR;
        value &= ~(uint32_t)SYNC;
    }
    const struct sim_register_view view = hal_register_view(slot);
    char error[SIM_ERROR_BYTES];
    static bool has_warned;
    if (offset == E_REG_CONFIG && !has_warned && sim_timer_explain_event(value, error)) {
        has_warned = true;
        fprintf(stderr, "epimesh: warning: %s\n", error);
    }
    return sim_register_write(&view, offset, value, error) ? E_OK : hal_fail(caller, "%s", error);
}
