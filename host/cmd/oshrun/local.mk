bin_PROGRAMS += bin/oshrun
bin_oshrun_SOURCES = \
    host/cmd/oshrun/main.c \
    host/cmd/oshrun/remote.c host/cmd/oshrun/remote.h
bin_oshrun_CPPFLAGS = $(host_libhost_a_CPPFLAGS)
bin_oshrun_LDADD = $(host_libraries)
