# Reports on a job, from outside its processes. Link with $(DW_LIBS) and sim/libsim.a.
noinst_LIBRARIES += host/report/libreport.a
host_report_libreport_a_CPPFLAGS = $(AM_CPPFLAGS) $(DW_CFLAGS)
host_report_libreport_a_SOURCES = \
	host/report/deadlock.c host/report/expand.c host/report/image.c host/report/image.h \
	host/report/lines.c host/report/reason.c \
	host/report/reason.h host/report/report.h host/report/running.c host/report/running.h \
	host/report/stack.c host/report/stack.h host/report/symbols.c host/report/symbols.h \
	host/report/table.c host/report/table.h host/report/threads.c host/report/threads.h \
	host/report/variables.c host/report/waits.c
host_libhost_a_SOURCES += host/report/feature.c

reportdir = $(pkglibdir)
report_PROGRAMS = lib/epimesh/report
lib_epimesh_report_SOURCES = host/report/main.c
lib_epimesh_report_LDADD = host/report/libreport.a sim/libsim.a $(DW_LIBS)
