# The machine. The daemon and the cores share the first list; the second is a core's process, and
# the third is what only the wide map needs.
sim_shared_sources = \
	sim/atomic.h \
	sim/bell.c sim/bell.h \
	sim/chip.c sim/chip.h \
	sim/cpus.c sim/cpus.h \
	sim/event.h \
	sim/grid.h \
	sim/launch.c sim/launch.h \
	sim/registers.c sim/registers.h \
	sim/segment.c sim/segment.h \
	sim/settings.c sim/settings.h \
	sim/size.h
sim_core_sources = \
	sim/access.c sim/access.h \
	sim/address.c sim/address.h \
	sim/attach.c \
	sim/blocks.c sim/blocks.h \
	sim/call.h \
	sim/debug.c sim/debug.h \
	sim/extents.c sim/extents.h \
	sim/feature.c sim/feature.h \
	sim/fork.c sim/fork.h \
	sim/globals.c sim/globals.h \
	sim/log.c \
	sim/map.h \
	sim/meeting.c sim/meeting.h sim/meeting_pool.c \
	sim/page_tables.c sim/page_tables.h \
	sim/quit.c sim/quit.h \
	sim/report.c sim/report.h \
	sim/self.h \
	sim/tree.c sim/tree.h \
	sim/user_lock.h \
	sim/wait.c sim/wait.h \
	sim/wait_record.c sim/wait_record.h \
	sim/yield.c sim/yield.h
sim_wide_sources = sim/map_wide.c

include sim/check/local.mk
include sim/profile/local.mk
include sim/race/local.mk
include sim/schedule/local.mk

if !FOR_CHIP
noinst_LIBRARIES += sim/libsim.a
sim_libsim_a_SOURCES = $(sim_shared_sources)
endif
