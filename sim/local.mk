# The machine. The daemon and the cores share the first list; the second is a core's process, and
# the third is what only the wide map needs.
sim_shared_sources = \
	sim/atomic.h \
	sim/bell.c sim/bell.h \
	sim/cpus.c sim/cpus.h \
	sim/event.h \
	sim/grid.h \
	sim/launch.c sim/launch.h \
	sim/segment.c sim/segment.h \
	sim/settings.c sim/settings.h \
	sim/size.h
sim_core_sources = sim/call.h sim/feature.h

if !FOR_CHIP
noinst_LIBRARIES += sim/libsim.a
sim_libsim_a_SOURCES = $(sim_shared_sources)
endif
