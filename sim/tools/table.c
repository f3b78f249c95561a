/* The tools in a PE's process, in the order in which their hooks run. */
#include "sim/memory/programs.h"
#include "sim/pe/hooks.h"

/* clang-format off */
#define TOOLS(TOOL) \
    TOOL(sim_debug_tool, )    /* it may hold the process, which must not have the run token yet */ \
    TOOL(sim_schedule_tool, ) /* early: the others see a call only while its PE has the token */ \
    TOOL(sim_log_tool, ) \
    TOOL(sim_crash_tool, ) \
    TOOL(sim_memcheck_tool, ) \
    TOOL(sim_check_tool, )    /* before those that would act on a wrong call */ \
    TOOL(sim_race_tool, weak) /* not in every library */ \
    TOOL(sim_profile_tool, )
/* clang-format on */

#define DECLARE(name, attributes) extern const struct sim_tool name __attribute__((attributes));
#define ADDRESS(name, attributes) &(name),

TOOLS(DECLARE)
const struct sim_tool *const sim_tools[SIM_MAX_TOOLS] = {&sim_programs_tool, TOOLS(ADDRESS)};
