host_libhost_a_SOURCES += host/gdb/command.c host/gdb/command.h host/gdb/session.c
host_libhost_a_CPPFLAGS += -DHOST_GDB_SCRIPT='"$(gdbscriptsdir)/epimesh.py"'
EXTRA_DIST += host/gdb/.lint-flags
