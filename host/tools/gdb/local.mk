# --gdb, and the mesh's commands for gdb, of which epimesh.py is the one to load.
host_libhost_a_SOURCES += host/tools/gdb/command.c host/tools/gdb/command.h \
    host/tools/gdb/host_program.c host/tools/gdb/session.c
host_libhost_a_CPPFLAGS += -DHOST_GDB_SCRIPT='"$(pkglibdir)/gdb/epimesh.py"'

gdb_scripts = epimesh.py epimesh_host.py epimesh_job.py epimesh_life.py \
    epimesh_sram.py epimesh_watch.py
EXTRA_DIST += host/tools/gdb/.lint-flags $(gdb_scripts:%=host/tools/gdb/python/%)
package_files += $(gdb_scripts:%=lib/epimesh/gdb/%)

$(gdb_scripts:%=lib/epimesh/gdb/%): lib/epimesh/gdb/%: host/tools/gdb/python/% $(constants)
	$(copy_with_constants)
