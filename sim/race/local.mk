# --race: the detector, in the wide map's library, and the hooks that oshcc links into a program.
sim_wide_sources += \
	sim/race/area.c sim/race/area.h \
	sim/race/buffers.c sim/race/buffers.h \
	sim/race/clock.c sim/race/clock.h \
	sim/race/collectives.c \
	sim/race/context.c sim/race/context.h \
	sim/race/events.h \
	sim/race/link.h \
	sim/race/memory.c sim/race/memory.h \
	sim/race/operation.c sim/race/operation.h \
	sim/race/race.c \
	sim/race/record.c sim/race/record.h \
	sim/race/report.c sim/race/report.h \
	sim/race/shadow.c sim/race/shadow.h \
	sim/race/site.c sim/race/site.h \
	sim/race/transfers.c

racedir = $(pkglibdir)/race
race_made = lib/epimesh/race/wrapped lib/epimesh/race/gcc.specs
EXTRA_DIST += sim/race/hooks/gcc.specs

if !FOR_CHIP
race_LIBRARIES = lib/epimesh/race/libhooks.a
lib_epimesh_race_libhooks_a_SOURCES = \
	sim/race/hooks/atomics.c sim/race/hooks/atomics.h \
	sim/race/hooks/atomics_wide.c \
	sim/race/hooks/cxx.c \
	sim/race/hooks/fortran.c \
	sim/race/hooks/hooks.h \
	sim/race/hooks/libc.c \
	sim/race/hooks/plain.c \
	sim/race/hooks/stdio.c
lib_epimesh_race_libhooks_a_CPPFLAGS = $(AM_CPPFLAGS)
lib_epimesh_race_libhooks_a_CFLAGS = $(AM_CFLAGS) -fno-sanitize=all -fPIC -fvisibility=hidden \
	-fno-builtin -fno-lto -falign-functions=64 -Wno-format-nonliteral
race_DATA = $(race_made)
CLEANFILES += $(race_made)
endif

lib/epimesh/race/wrapped: $(lib_epimesh_race_libhooks_a_SOURCES)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -n 's/^RACE_WRAP([^,]*, \([^,]*\),.*/\1/p' $^ >$@

lib/epimesh/race/gcc.specs: sim/race/hooks/gcc.specs
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp -f $< $@
