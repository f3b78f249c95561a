# --race: the detector, and the hooks that oshcc links into a program for the wide map.
sim_wide_sources += sim/tools/race/tool.c $(race_detector_sources)
race_detector_sources = \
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
	sim/tools/race/race.c sim/tools/race/race.h \
	sim/tools/race/record.c sim/tools/race/record.h \
	sim/tools/race/report.c sim/tools/race/report.h \
	sim/tools/race/shadow.c sim/tools/race/shadow.h \
	sim/tools/race/site.c sim/tools/race/site.h \
	sim/tools/race/thread.c sim/tools/race/thread.h \
	sim/tools/race/transfers.c

racedir = $(pkglibdir)/race
race_build_files = gcc.specs loops.awk x86_64.s
race_made = lib/epimesh/race/wrapped $(race_build_files:%=lib/epimesh/race/%)
EXTRA_DIST += $(addprefix sim/tools/race/hooks/,as $(race_build_files))

if !FOR_CHIP
race_LIBRARIES = lib/epimesh/race/libhooks.a
lib_epimesh_race_libhooks_a_SOURCES = \
	sim/tools/race/hooks/atomics.c sim/tools/race/hooks/atomics.h \
	sim/tools/race/hooks/atomics_wide.c \
	sim/tools/race/hooks/cxx.c \
	sim/tools/race/hooks/fortran.c \
	sim/tools/race/hooks/frames.c \
	sim/tools/race/hooks/futures.c \
	sim/tools/race/hooks/hooks.h \
	sim/tools/race/hooks/libc.c \
	sim/tools/race/hooks/plain.c \
	sim/tools/race/hooks/runs.c \
	sim/tools/race/hooks/stdio.c \
	sim/tools/race/hooks/touch.h
lib_epimesh_race_libhooks_a_CPPFLAGS = $(AM_CPPFLAGS)
lib_epimesh_race_libhooks_a_CFLAGS = $(AM_CFLAGS) -fno-sanitize=all -fPIC -fvisibility=hidden \
	-fno-builtin -fno-lto -falign-functions=64 -Wno-format-nonliteral
race_DATA = $(race_made)
CLEANFILES += $(race_made)

noinst_LIBRARIES += sim/tools/race/threads/libthreads.a
sim_tools_race_threads_libthreads_a_SOURCES = \
	sim/tools/race/threads/interpose.c sim/tools/race/threads/interpose.h \
	sim/tools/race/threads/libgomp.c \
	sim/tools/race/threads/libgomp_tasks.c \
	sim/tools/race/threads/libomp.c \
	sim/tools/race/threads/life.c \
	sim/tools/race/threads/local.c \
	sim/tools/race/threads/locks.c \
	sim/tools/race/threads/openmp.c sim/tools/race/threads/openmp.h
sim_tools_race_threads_libthreads_a_CFLAGS = -std=gnu11 $(WARNINGS) -fPIC -fvisibility=hidden \
	-fexceptions -fno-lto -pthread
package_files += lib/epimesh/race/as lib/epimesh/race/libepimesh-race.so lib/epimesh/race/stub.so
endif

lib/epimesh/race/wrapped: $(lib_epimesh_race_libhooks_a_SOURCES)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -n 's/^RACE_WRAP([^,]*, \([^,]*\),.*/\1/p' $^ >$@

$(addprefix lib/epimesh/race/,as $(race_build_files)): lib/epimesh/race/%: sim/tools/race/hooks/%
	$(copy)

link_race = $(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread -o $@ \
	-Wl,-soname,libepimesh-race.so $^ -ldl

lib/epimesh/race/libepimesh-race.so: $(sim_tools_race_threads_libthreads_a_OBJECTS)
	$(link_race)

# A program is linked with this in its place, so that it still needs the libraries that it calls.
lib/epimesh/race/stub.so: sim/tools/race/threads/libthreads_a-local.$(OBJEXT)
	$(link_race)
