# e-lib for the exact map. data.c and linked.c go into each program, and the rest into the shared library.
elib_sources = \
	sim/chip/elib/arithmetic.h \
	sim/chip/elib/coreid.c \
	sim/chip/elib/dma.c \
	sim/chip/elib/elib.h \
	sim/chip/elib/instructions.c \
	sim/chip/elib/irq.c \
	sim/chip/elib/memory.c \
	sim/chip/elib/mutex.c \
	sim/chip/elib/timers.c \
	sim/chip/elib/trace.c \
	sim/chip/elib/wand.c
elib_linked_sources = sim/chip/elib/data.c sim/chip/elib/linked.c
elib_headers = e-hal.h e-lib.h e_common.h e_coreid.h e_ctimers.h e_dma.h e_ic.h e_lib.h e_mem.h \
	e_mutex.h e_native.h e_regs.h e_shared.h e_shm.h e_trace.h e_types.h fastmath.h
EXTRA_DIST += $(elib_headers:%=sim/chip/elib/include/%)

$(elib_headers:%=$(chip_dir)/include/%): $(chip_dir)/include/%: sim/chip/elib/include/%
	$(copy)
