# The machine. The daemon and the cores share the first list; the second is a core's process.
sim_shared_sources = sim/event.h sim/grid.h sim/size.h
sim_core_sources = sim/call.h sim/feature.h

if !FOR_CHIP
noinst_LIBRARIES += sim/libsim.a
sim_libsim_a_SOURCES = $(sim_shared_sources)
endif
