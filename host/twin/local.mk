# The twin build, which oshcc --chip runs.
twin_tools = build map.awk
EXTRA_DIST += $(twin_tools:%=host/twin/%)
package_files += $(twin_tools:%=lib/epimesh/twin/%)

$(twin_tools:%=lib/epimesh/twin/%): lib/epimesh/twin/%: host/twin/% $(constants)
	$(copy_with_constants)

host_libhost_a_SOURCES += host/twin/compare.c host/twin/structs.c host/twin/structs.h

twindir = $(pkglibdir)/twin
twin_PROGRAMS = lib/epimesh/twin/list-structs
lib_epimesh_twin_list_structs_SOURCES = host/twin/list_structs.c
lib_epimesh_twin_list_structs_LDADD = host/libhost.a $(DW_LIBS)
