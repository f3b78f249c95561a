#include "host/sdk/hal/seed.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "host/sdk/hal/hal.h"
#include "sim/token/poll_points.h"

enum {
    /* A read over the board's link takes about a microsecond; Linux often adds to that. */
    SHORTEST_ACCESS_NS = 2000,
    LONGEST_ACCESS_NS = 10000,
};

/* The cores' output goes through the board, and must come out before the host's next. */
static void await_output(void)
{
    hal_tell("epimesh", "flush");
}

int hal_seed_join(const char *caller, host_core_mask loaded)
{
    if (hal_is_seeded() ||
        !(hal_board.segment.assignments[host_first_slot(loaded)].options & SIM_OPTION_SEED))
        return E_OK;
    const struct sim_token_client client = {.segment = &hal_board.segment,
                                            .process = SIM_SCHEDULER_HOST,
                                            .pe = -1,
                                            .resumed = await_output};
    if (!sim_token_open(&client, false))
        return hal_fail(caller, "cannot take turns under --seed: %s", strerror(errno));
    atexit(sim_token_begin_exit);
    sim_poll_points_start();
    sim_token_enter();
    sim_cycles_clock = &sim_token_actor()->time;
    sim_token_leave();
    return E_OK;
}

void hal_seed_pause(uint64_t nanoseconds)
{
    if (!sim_token_enter())
        return;
    sim_token_pause(nanoseconds * SIM_CHIP_MEGAHERTZ / 1000);
    sim_token_leave();
}

static void take_time(bool changes)
{
    if (!sim_token_enter())
        return;
    hal_seed_pause(SHORTEST_ACCESS_NS +
                   sim_scheduler_draw(sim_scheduler, LONGEST_ACCESS_NS - SHORTEST_ACCESS_NS));
    if (changes)
        sim_scheduler_rouse_pollers(sim_scheduler);
    sim_token_leave();
}

void hal_seed_before_read(void)
{
    take_time(false);
}

void hal_seed_before_write(void)
{
    take_time(true);
}
