bin_PROGRAMS += bin/oshrun
bin_oshrun_SOURCES = \
    host/cmd/oshrun/apps.c host/cmd/oshrun/apps.h \
    host/cmd/oshrun/command_line.c host/cmd/oshrun/command_line.h \
    host/cmd/oshrun/foreign.c host/cmd/oshrun/foreign.h \
    host/cmd/oshrun/hosts.c host/cmd/oshrun/hosts.h \
    host/cmd/oshrun/main.c \
    host/cmd/oshrun/own_options.c host/cmd/oshrun/own_options.h \
    host/cmd/oshrun/remote.c host/cmd/oshrun/remote.h
bin_oshrun_CPPFLAGS = $(host_libhost_a_CPPFLAGS)
bin_oshrun_LDADD = $(host_libraries)
