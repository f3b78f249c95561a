# The findings of the twin build. wrappers.c goes into each program, and the rest into the library.
chip_sources += sim/chip/twin/alignment.c sim/chip/twin/layout.c sim/chip/twin/literal.c sim/chip/twin/stack.c \
	sim/chip/twin/twin.h sim/segment/sram_use.h
elib_linked_sources += sim/chip/twin/wrappers.c
