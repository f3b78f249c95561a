# A PE's life: attaching, forking, exiting and reporting.
sim_pe_sources += \
	sim/pe/attach.c \
	sim/pe/call.h \
	sim/pe/core_file.c sim/pe/core_file.h \
	sim/pe/count.c sim/pe/count.h sim/pe/count_sites.c \
	sim/pe/debug.c sim/pe/debug.h \
	sim/pe/descriptors.c sim/pe/descriptors.h \
	sim/pe/exit.c sim/pe/exit.h \
	sim/pe/finding.c sim/pe/finding.h \
	sim/pe/fork.c sim/pe/fork.h \
	sim/pe/fork_server.c sim/pe/fork_server.h \
	sim/pe/hooks.c sim/pe/hooks.h \
	sim/pe/journal.c sim/pe/journal.h \
	sim/pe/parking.c sim/pe/parking.h \
	sim/pe/report.c sim/pe/report.h \
	sim/pe/self.c sim/pe/self.h \
	sim/pe/singleton.c sim/pe/singleton.h \
	sim/pe/stack.c sim/pe/stack.h \
	sim/pe/streams.c sim/pe/streams.h
AM_CPPFLAGS += -DSIM_TOOLS_DIRECTORY='"$(pkglibdir)"'

# oshc++ links this into a program.
filebufsdir = $(pkglibdir)
if !FOR_CHIP
filebufs_LIBRARIES = lib/epimesh/libfilebufs.a
lib_epimesh_libfilebufs_a_SOURCES = sim/pe/filebufs.c
lib_epimesh_libfilebufs_a_CFLAGS = $(AM_CFLAGS) -fno-sanitize=all -fPIC -fvisibility=hidden -fno-lto
endif
