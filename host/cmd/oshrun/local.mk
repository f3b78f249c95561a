bin_PROGRAMS += bin/oshrun
bin_oshrun_SOURCES = \
    host/cmd/oshrun/main.c \
    host/cmd/oshrun/options.c host/cmd/oshrun/options.h \
    host/cmd/oshrun/run.c host/cmd/oshrun/run.h \
    host/cmd/oshrun/signals.c host/cmd/oshrun/signals.h
bin_oshrun_CPPFLAGS = $(host_libhost_a_CPPFLAGS)
bin_oshrun_LDADD = $(host_libraries)
