# --race: the detector, in the wide map's library, and the hooks that oshcc links into a program.
sim_wide_sources += \
	sim/tools/race/area.c sim/tools/race/area.h \
	sim/tools/race/buffers.c sim/tools/race/buffers.h \
	sim/tools/race/clock.c sim/tools/race/clock.h \
	sim/tools/race/collectives.c \
	sim/tools/race/context.c sim/tools/race/context.h \
	sim/tools/race/events.h \
	sim/tools/race/link.h \
	sim/tools/race/memory.c sim/tools/race/memory.h \
	sim/tools/race/operation.c sim/tools/race/operation.h \
	sim/tools/race/poll.c sim/tools/race/poll.h \
	sim/tools/race/race.c \
	sim/tools/race/record.c sim/tools/race/record.h \
	sim/tools/race/report.c sim/tools/race/report.h \
	sim/tools/race/shadow.c sim/tools/race/shadow.h \
	sim/tools/race/site.c sim/tools/race/site.h \
	sim/tools/race/transfers.c

racedir = $(pkglibdir)/race
race_made = lib/epimesh/race/wrapped lib/epimesh/race/gcc.specs
EXTRA_DIST += sim/tools/race/hooks/gcc.specs

if !FOR_CHIP
race_LIBRARIES = lib/epimesh/race/libhooks.a
lib_epimesh_race_libhooks_a_SOURCES = \
	sim/tools/race/hooks/atomics.c sim/tools/race/hooks/atomics.h \
	sim/tools/race/hooks/atomics_wide.c \
	sim/tools/race/hooks/cxx.c \
	sim/tools/race/hooks/fortran.c \
	sim/tools/race/hooks/hooks.h \
	sim/tools/race/hooks/libc.c \
	sim/tools/race/hooks/plain.c \
	sim/tools/race/hooks/stdio.c
lib_epimesh_race_libhooks_a_CPPFLAGS = $(AM_CPPFLAGS)
lib_epimesh_race_libhooks_a_CFLAGS = $(AM_CFLAGS) -fno-sanitize=all -fPIC -fvisibility=hidden \
	-fno-builtin -fno-lto -falign-functions=64 -Wno-format-nonliteral
race_DATA = $(race_made)
CLEANFILES += $(race_made)
endif

lib/epimesh/race/wrapped: $(lib_epimesh_race_libhooks_a_SOURCES)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -n 's/^RACE_WRAP([^,]*, \([^,]*\),.*/\1/p' $^ >$@

lib/epimesh/race/gcc.specs: sim/tools/race/hooks/gcc.specs
	$(copy)
