/* The daemon's tools, in the order in which their hooks run. NAME stands for host_NAME_tool. */
#include "host/daemon/hooks.h"

/* clang-format off */
#define TOOLS(X) \
    X(gdb) \
    X(seed) \
    X(output) \
    X(findings) \
    X(report) \
    X(preempt) \
    X(profile)
/* clang-format on */

#define DECLARE(name) extern const struct host_tool host_##name##_tool;
#define ADDRESS(name) &host_##name##_tool,

TOOLS(DECLARE)
const struct host_tool *const host_tools[] = {TOOLS(ADDRESS) NULL};
