# Small things that know nothing of the mesh.
sim_shared_sources += \
	sim/util/atomic.h \
	sim/util/attributes.h \
	sim/util/clock.h \
	sim/util/cpus.c sim/util/cpus.h \
	sim/util/elf.c sim/util/elf.h \
	sim/util/hash.h \
	sim/util/pe_list.c sim/util/pe_list.h \
	sim/util/proc.c sim/util/proc.h \
	sim/util/size.h \
	sim/util/string.c sim/util/string.h

# These look into their own process: a PE, or a host program.
sim_in_process_sources = \
	sim/util/cpu.h \
	sim/util/loaded.c sim/util/loaded.h \
	sim/util/safe_point.c sim/util/safe_point.h \
	sim/util/tsan_atomics.h \
	sim/util/valgrind.c sim/util/valgrind.h
sim_pe_sources += $(sim_in_process_sources)
