# The mesh's commands for gdb. epimesh.py is the one to load.
gdb_scripts = scripts/gdb/epimesh.py scripts/gdb/epimesh_job.py scripts/gdb/epimesh_life.py \
	scripts/gdb/epimesh_watch.py
built_gdb_scripts = $(gdb_scripts:scripts/%=lib/epimesh/%)
gdbscriptsdir = $(pkglibdir)/gdb
EXTRA_DIST += $(gdb_scripts)

if !FOR_CHIP
gdbscripts_DATA = $(gdb_scripts)
noinst_DATA += $(built_gdb_scripts)
CLEANFILES += $(built_gdb_scripts)
endif

$(built_gdb_scripts): lib/epimesh/%: scripts/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp -f $< $@
