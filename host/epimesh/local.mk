bin_PROGRAMS += bin/epimesh
bin_epimesh_SOURCES = \
    host/epimesh/commands.h \
    host/epimesh/daemon.c \
    host/epimesh/jobs.c \
    host/epimesh/main.c \
    host/epimesh/peek.c \
    host/epimesh/ps.c \
    host/epimesh/survey.c host/epimesh/survey.h
bin_epimesh_CPPFLAGS = $(host_libhost_a_CPPFLAGS)
bin_epimesh_LDADD = $(host_libraries)
