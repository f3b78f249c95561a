bin_PROGRAMS += bin/epimesh
bin_epimesh_SOURCES = \
    host/cmd/epimesh/commands.h \
    host/cmd/epimesh/daemon.c \
    host/cmd/epimesh/jobs.c \
    host/cmd/epimesh/main.c \
    host/cmd/epimesh/map.c \
    host/cmd/epimesh/peek.c \
    host/cmd/epimesh/ps.c \
    host/cmd/epimesh/registers.c \
    host/cmd/epimesh/inventory.c host/cmd/epimesh/inventory.h
bin_epimesh_CPPFLAGS = $(host_libhost_a_CPPFLAGS)
bin_epimesh_LDADD = $(host_libraries) $(PNG_LIBS)
