# The findings of the twin build. wrappers.c goes into each program, and the rest into the library.
chip_sources += sim/chip/twin/layout.c sim/chip/twin/malloc.c sim/chip/twin/twin.h
elib_linked_sources += sim/chip/twin/wrappers.c
