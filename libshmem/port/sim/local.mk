# The port onto the simulator.
port_sim_sources = $(port_sources) \
	libshmem/port/sim/fast_path.h \
	libshmem/port/sim/place.h \
	libshmem/port/sim/port.c \
	libshmem/port/sim/port_entry.h \
	libshmem/port/sim/port_inline.h \
	libshmem/port/sim/port_types.h
