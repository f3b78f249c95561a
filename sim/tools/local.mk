# The tools in a PE's process.
sim_pe_sources += sim/tools/log.c sim/tools/table.c

include sim/tools/check/local.mk
include sim/tools/profile/local.mk
include sim/tools/race/local.mk
include sim/tools/schedule/local.mk
