# The exact map: OpenSHMEM and e-lib as one 32-bit shared library, and what each program links in.
chip_dir = lib/epimesh/chip
chip_sources = \
	sim/chip/access.c sim/chip/access.h \
	sim/chip/count.c sim/chip/count.h \
	sim/chip/dma.c sim/chip/dma.h \
	sim/chip/exact.h \
	sim/chip/fault.c \
	sim/chip/filter.c sim/chip/filter.h \
	sim/chip/framebuffer.c \
	sim/chip/hooks.c \
	sim/chip/interrupts.c sim/chip/interrupts.h \
	sim/chip/libc.c sim/chip/libc.h \
	sim/chip/load.c \
	sim/chip/map.c \
	sim/chip/mirror.c sim/chip/mirror.h \
	sim/chip/multicast.c sim/chip/multicast.h \
	sim/chip/place.c \
	sim/chip/polling.c sim/chip/polling.h \
	sim/chip/printf.c \
	sim/chip/program.h \
	sim/chip/probes.c \
	sim/chip/progress.c sim/chip/progress.h \
	sim/chip/run.c \
	sim/chip/sram.c sim/chip/sram.h \
	sim/chip/system_calls.c \
	sim/chip/tick.c sim/chip/tick.h \
	sim/chip/together.c sim/chip/together.h \
	sim/chip/trampoline.c \
	sim/chip/transfer.c sim/chip/transfer.h \
	sim/chip/vectors.c
chip_build_files = hooks.awk hooks.specs light_hooks.h loops.awk prefixes.awk probes.awk
EXTRA_DIST += sim/chip/.lint-flags $(chip_build_files:%=sim/chip/%)

include sim/chip/elib/local.mk
include sim/chip/race/local.mk
include sim/chip/seed/local.mk

# The sanitizers' run-time libraries want the chip's addresses for themselves.
m32_cflags = -std=gnu11 $(WARNINGS) -m32 -msse2 -mfpmath=sse
# The library follows the program's pointers into SRAM, so it needs the program's assembler.
exact_cppflags = $(AM_CPPFLAGS) -I$(srcdir)/libshmem/port/exact -I$(srcdir)/libshmem/port/sim \
	-B$(chip_dir)/ -Wa,-defsym,EPIMESH_LIBRARY=1 \
	$(if $(findstring clang,$(CC)),-fno-integrated-as,-mstringop-strategy=libcall)
exact_cflags = $(m32_cflags) -funsigned-char -fPIC -fvisibility=hidden -pthread \
	$(if $(findstring clang,$(CC)),-Wno-atomic-alignment)
# i386 aligns a uint64_t to 4 only, so clang leaves its atomics to a library.
exact_libraries = $(if $(findstring clang,$(CC)),-latomic) -ldl -lrt $(LIBS)

if !FOR_CHIP
if EXACT
EXTRA_LIBRARIES += sim/chip/libapi.a
nodist_sim_chip_libapi_a_SOURCES = $(api_sources)
sim_chip_libapi_a_CPPFLAGS = $(exact_cppflags)
sim_chip_libapi_a_CFLAGS = $(exact_cflags) $(api_native_cflags)

EXTRA_LIBRARIES += sim/chip/libpe.a
sim_chip_libpe_a_SOURCES = $(osh_sources) $(port_sim_sources) $(port_exact_sources) \
	$(sim_pe_sources) $(sim_shared_sources) $(chip_sources) $(elib_sources)
sim_chip_libpe_a_CPPFLAGS = $(exact_cppflags)
sim_chip_libpe_a_CFLAGS = $(exact_cflags)

EXTRA_LIBRARIES += lib/epimesh/chip/libe-lib.a
lib_epimesh_chip_libe_lib_a_SOURCES = sim/chip/start.c sim/chip/valgrind.c sim/chip/valgrind.h \
	sim/chip/thunks.c $(elib_linked_sources)
lib_epimesh_chip_libe_lib_a_CFLAGS = $(m32_cflags) -fno-pie -fno-lto

package_files += $(chip_dir)/libshmem-chip.so $(chip_dir)/libe-lib.a \
	$(chip_build_files:%=$(chip_dir)/%) $(elib_headers:%=$(chip_dir)/include/%)
endif
endif

$(chip_build_files:%=$(chip_dir)/%): $(chip_dir)/%: sim/chip/%
	$(copy)
$(sim_chip_libpe_a_OBJECTS) $(sim_chip_libapi_a_OBJECTS): $(chip_dir)/prefixes.awk | $(chip_dir)/as \
	$(chip_dir)/alignment.awk $(chip_dir)/hooks.awk

$(chip_dir)/libshmem-chip.so: $(sim_chip_libpe_a_OBJECTS) $(sim_chip_libapi_a_OBJECTS)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) $(exact_cflags) $(CFLAGS) $(LDFLAGS) -shared -o $@ \
	    -static-libgcc -Wl,-soname,$(@F) -Wl,-O1 $^ $(exact_libraries)
