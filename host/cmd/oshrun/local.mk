bin_PROGRAMS += bin/oshrun
bin_oshrun_SOURCES = \
    host/cmd/oshrun/apps.c \
    host/cmd/oshrun/command_line.c \
    host/cmd/oshrun/foreign.c host/cmd/oshrun/foreign.h \
    host/cmd/oshrun/hosts.c \
    host/cmd/oshrun/main.c host/cmd/oshrun/oshrun.h \
    host/cmd/oshrun/own_options.c \
    host/cmd/oshrun/remote.c
bin_oshrun_CPPFLAGS = $(host_libhost_a_CPPFLAGS)
bin_oshrun_LDADD = $(host_libraries)
