# All that the daemon and the PEs share.
sim_shared_sources += \
	sim/segment/chip.c sim/segment/chip.h \
	sim/segment/eventcount.c sim/segment/eventcount.h \
	sim/segment/fork_request.c sim/segment/fork_request.h \
	sim/segment/grid.h \
	sim/segment/launch.c sim/segment/launch.h \
	sim/segment/layout.h \
	sim/segment/mapping.c sim/segment/mapping.h \
	sim/segment/probes.h \
	sim/segment/profile_counters.c sim/segment/profile_counters.h \
	sim/segment/progress.h \
	sim/segment/registers.c sim/segment/registers.h \
	sim/segment/scheduler.c sim/segment/scheduler.h \
	sim/segment/segment.c sim/segment/segment.h \
	sim/segment/settings.c sim/segment/settings.h \
	sim/segment/sram_map.c sim/segment/sram_map.h \
	sim/segment/trace_lock.c sim/segment/trace_lock.h

include sim/segment/order/local.mk
