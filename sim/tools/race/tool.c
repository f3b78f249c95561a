/* On the wide map, the detector runs if the program has the hooks. */
#include "sim/pe/hooks.h"
#include "sim/pe/report.h"
#include "sim/pe/self.h"
#include "sim/tools/race/race.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"

extern struct race_link epimesh_race_1 __attribute__((weak, visibility("default")));
#pragma weak epimesh_race_2
extern bool epimesh_skips_hooks SIM_IF_LINKED;

enum {
    ALIGNMENT = 1 << 16
};

static uint64_t first_shadow_at;

static uint64_t shadow_at(int pe)
{
    return first_shadow_at + (uint64_t)pe * sim_race_shadow_bytes();
}

/* Every PE computes the same sizes, so any of them may append the area, or several. */
static struct race_plan append_area(void)
{
    const uint64_t shadows_bytes = (uint64_t)sim_self.pes * sim_race_shadow_bytes(),
                   most = SIZE_MAX > UINT32_MAX ? (uint64_t)INT32_MAX * RACE_UNIT : SIZE_MAX / 8,
                   wanted = shadows_bytes + sim_race_header_bytes();
    const size_t pool_bytes = size_round_down((size_t)(wanted < most ? wanted : most), ALIGNMENT);
    char error[SIM_ERROR_BYTES];
    if (!sim_segment_append_area(&sim_self.segment, SIM_AREA_RACE, pool_bytes + shadows_bytes,
                                 error))
        sim_fail(SIM_EXIT_FAILURE, "--race: %s", error);
    const uint64_t at = sim_self.segment.header->areas[SIM_AREA_RACE].at;
    first_shadow_at = at + pool_bytes;
    return (struct race_plan){at, pool_bytes, shadow_at, .has_old_link = !&epimesh_race_2};
}

static bool start(void)
{
    struct race_link *const link = &epimesh_race_2 ? &epimesh_race_2 : &epimesh_race_1;
    if (!link)
        return false;
    const struct race_plan plan = append_area();
    sim_race_start(link, &plan);
    if (&epimesh_skips_hooks)
        epimesh_skips_hooks = !sim_proc_status(SIM_PROC_SELF).tracer;
    return true;
}

const struct sim_tool sim_race_tool = {.start = start,
                                       .stop = sim_race_stop,
                                       .begin = sim_race_begin,
                                       .end = sim_race_end,
                                       .needs_every_event = true};
