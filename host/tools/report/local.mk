# Reports on a job, from outside its processes.
host_libhost_a_SOURCES += \
	host/tools/report/blocking.c host/tools/report/blocking.h \
	host/tools/report/deadlock.c \
	host/tools/report/decode.c host/tools/report/decode.h \
	host/tools/report/expand.c \
	host/tools/report/frames.c host/tools/report/frames.h \
	host/tools/report/registers.c host/tools/report/registers.h \
	host/tools/report/history.c host/tools/report/history.h \
	host/tools/report/image.c host/tools/report/image.h \
	host/tools/report/laps.c host/tools/report/laps.h \
	host/tools/report/lines.c \
	host/tools/report/mappings.c host/tools/report/mappings.h \
	host/tools/report/places.c host/tools/report/places.h \
	host/tools/report/poll.c host/tools/report/poll.h \
	host/tools/report/poll_reason.c \
	host/tools/report/reason.c host/tools/report/reason.h \
	host/tools/report/report.h \
	host/tools/report/routines.c host/tools/report/routines.h \
	host/tools/report/stacks.c host/tools/report/stacks.h \
	host/tools/report/stall.c host/tools/report/stall.h \
	host/tools/report/stepper.c host/tools/report/stepper.h \
	host/tools/report/symbols.c host/tools/report/symbols.h \
	host/tools/report/table.c host/tools/report/table.h \
	host/tools/report/threads.c host/tools/report/threads.h \
	host/tools/report/tool.c \
	host/tools/report/trace.c host/tools/report/trace.h \
	host/tools/report/tracee.c host/tools/report/tracee.h \
	host/tools/report/variables.c \
	host/tools/report/waits.c \
	host/tools/report/windows.c host/tools/report/windows.h

reportdir = $(pkglibdir)
report_PROGRAMS = lib/epimesh/report
lib_epimesh_report_SOURCES = host/tools/report/main.c host/tools/report/watcher.c host/tools/report/watcher.h
lib_epimesh_report_CPPFLAGS = $(AM_CPPFLAGS) $(UV_CFLAGS)
lib_epimesh_report_LDADD = $(host_libraries)
