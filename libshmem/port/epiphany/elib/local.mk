# e-lib for the chip. It has the exact map's headers, and goes into the chip's one library.
chip_elib_sources = \
	libshmem/port/epiphany/elib/channels.c \
	libshmem/port/epiphany/elib/coreid.c \
	libshmem/port/epiphany/elib/far_main.c \
	libshmem/port/epiphany/elib/mutex.c \
	libshmem/port/epiphany/elib/regions.c \
	libshmem/port/epiphany/elib/registers.c \
	libshmem/port/epiphany/elib/trace.c \
	sim/chip/elib/data.c
chip_layouts = $(addprefix libshmem/port/epiphany/elib/,internal.ld fast.ld legacy.ld)
EXTRA_DIST += $(chip_layouts) libshmem/port/epiphany/elib/.lint-flags
chip_elib_headers = $(addprefix sim/chip/elib/include/,$(elib_headers))
