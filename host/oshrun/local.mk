bin_PROGRAMS += bin/oshrun
bin_oshrun_SOURCES = \
    host/oshrun/main.c \
    host/oshrun/options.c host/oshrun/options.h \
    host/oshrun/run.c host/oshrun/run.h \
    host/oshrun/signals.c host/oshrun/signals.h
bin_oshrun_CPPFLAGS = $(host_libhost_a_CPPFLAGS)
bin_oshrun_LDADD = $(host_libraries)
