/* e_load. The daemon starts each core's process, which fills its own window. */
#include "host/control/board_client.h"
#include "host/sdk/hal/hal.h"
#include "host/sdk/hal/seed.h"

enum {
    LOAD_NS = 1000 * 1000 /* about what it takes on the board */
};

int hal_load(const char *caller, const char *path, const struct sim_workgroup *group,
             host_core_mask mask)
{
    if (!path)
        return hal_fail(caller, "the program's name is null");
    char error[SIM_ERROR_BYTES];
    const enum sim_chip wanted = sim_chip_of_program(path, error);
    const enum sim_chip ours = sim_chip_of_mesh(hal_board.segment.header);
    if (wanted == SIM_CHIP_NONE)
        return hal_fail(caller, "%s", error);
    if (wanted > ours)
        return hal_fail(caller,
                        "%s was built for an %s, and this board has an %s: give e_init, or "
                        "EPIPHANY_HDF, a description of the other",
                        path, sim_chip_name(wanted), sim_chip_name(ours));
    hal_trace(H_D1, caller, "%s, on %d cores from 0x%03x", path, __builtin_popcountll(mask),
              SIM_CHIP_FIRST_ID + host_first_slot(mask));
    hal_stop_when_told();
    hal_link_report_interrupts();
    hal_seed_pause(LOAD_NS);
    struct host_draft request = host_draft_new("load");
    const uint64_t numbers[] = {mask, group->first_slot, group->rows, group->cols, group->pes};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        host_draft_add_number(&request, numbers[i]);
    host_draft_add_path(&request, path);
    hal_draft_add_context(&request);
    if (hal_ask(caller, &request) != E_OK)
        return E_ERR;
    hal_early_writes_restore(caller, path, mask);
    hal_announce_cores(mask);
    return hal_seed_join(caller, mask);
}

static int load(const char *caller, const char *path, const e_epiphany_t *dev, host_core_mask mask,
                e_bool_t start)
{
    if (!mask || !hal_is_initialized(caller))
        return E_ERR;
    const struct sim_workgroup group = hal_workgroup(dev);
    const int status = hal_load(caller, path, &group, mask);
    return status == E_OK && start ? hal_start(caller, mask, mask) : status;
}

int e_load(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col, e_bool_t start)
{
    return load(__func__, executable, dev, hal_core_mask(__func__, dev, row, col, 1, 1), start);
}

int e_load_group(const char *executable, e_epiphany_t *dev, unsigned row, unsigned col,
                 unsigned rows, unsigned cols, e_bool_t start)
{
    return load(__func__, executable, dev, hal_core_mask(__func__, dev, row, col, rows, cols),
                start);
}
