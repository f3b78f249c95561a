# The twin build, which oshcc --chip runs.
twin_tools = build calls.awk describe-code free.awk graph.awk largest.awk map.awk mentions.awk \
	senders.awk
EXTRA_DIST += $(twin_tools:%=host/twin/%)
package_files += $(twin_tools:%=lib/epimesh/twin/%)

$(twin_tools:%=lib/epimesh/twin/%): lib/epimesh/twin/%: host/twin/% $(constants)
	$(copy_with_constants)

host_libhost_a_SOURCES += host/twin/compare.c host/twin/program.c host/twin/program.h \
	host/twin/structs.c host/twin/structs.h

twindir = $(pkglibdir)/twin
twin_PROGRAMS = lib/epimesh/twin/describe-types
lib_epimesh_twin_describe_types_SOURCES = host/twin/describe_types.c host/twin/objects.c \
	host/twin/shared.c
lib_epimesh_twin_describe_types_CPPFLAGS = $(host_libhost_a_CPPFLAGS)
lib_epimesh_twin_describe_types_LDADD = host/libhost.a $(DW_LIBS)
