# The port onto the simulator, and the part of it that only the wide map uses.
port_sim_sources = \
	libshmem/port/sim/direct.h \
	libshmem/port/sim/place.h \
	libshmem/port/sim/port.c \
	libshmem/port/sim/port_entry.h \
	libshmem/port/sim/port_inline.h \
	libshmem/port/sim/port_types.h
port_wide_sources = libshmem/port/sim/heap_wide.c
