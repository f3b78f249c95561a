# The exact map: OpenSHMEM and e-lib as one 32-bit shared library, and what each program links in.
chip_dir = lib/epimesh/chip
chip_sources = \
	libshmem/port/arena.c libshmem/port/arena.h \
	libshmem/port/exact/heap.c libshmem/port/exact/port_types.h \
	sim/elib/coreid.c sim/elib/dma.c sim/elib/elib.h sim/elib/irq.c sim/elib/memory.c \
	sim/elib/mutex.c sim/elib/timers.c sim/elib/trace.c \
	sim/exact/count.c sim/exact/count.h \
	sim/exact/dma.c sim/exact/dma.h \
	sim/exact/exact.h \
	sim/exact/fault.c \
	sim/exact/interrupts.c sim/exact/interrupts.h \
	sim/exact/load.c \
	sim/exact/map.c \
	sim/exact/place.c \
	sim/exact/program.h \
	sim/exact/run.c \
	sim/exact/tick.c sim/exact/tick.h \
	sim/exact/trampoline.c sim/exact/trampoline.h \
	sim/exact/transfer.c sim/exact/transfer.h
elib_headers = e-lib.h e_common.h e_coreid.h e_ctimers.h e_dma.h e_ic.h e_lib.h e_mem.h e_mutex.h \
	e_native.h e_regs.h e_shm.h e_trace.h e_types.h
EXTRA_DIST += $(elib_headers:%=sim/elib/include/%) sim/exact/.lint-flags sim/elib/.lint-flags \
	libshmem/port/exact/.lint-flags

# Files under lib/epimesh that are built, and installed at the same place under $(libdir).
package_files =

# The sanitizers' run-time libraries want the chip's addresses for themselves.
m32_cflags = -std=gnu11 $(WARNINGS) -m32 -msse2 -mfpmath=sse
exact_cppflags = $(AM_CPPFLAGS) -I$(srcdir)/libshmem/port/exact -I$(srcdir)/libshmem/port/sim
exact_cflags = $(m32_cflags) -funsigned-char -fPIC -fvisibility=hidden -pthread

if !FOR_CHIP
if EXACT
EXTRA_LIBRARIES += sim/exact/libapi.a
nodist_sim_exact_libapi_a_SOURCES = $(api_sources)
sim_exact_libapi_a_CPPFLAGS = $(exact_cppflags)
sim_exact_libapi_a_CFLAGS = $(exact_cflags) $(api_host_cflags)

EXTRA_LIBRARIES += sim/exact/libcore.a
sim_exact_libcore_a_SOURCES = $(core_sources) $(port_sim_sources) $(sim_core_sources) \
	$(sim_shared_sources) $(chip_sources)
sim_exact_libcore_a_CPPFLAGS = $(exact_cppflags)
sim_exact_libcore_a_CFLAGS = $(exact_cflags)

EXTRA_LIBRARIES += lib/epimesh/chip/libe-lib.a
lib_epimesh_chip_libe_lib_a_SOURCES = sim/exact/start.c sim/elib/linked.c
lib_epimesh_chip_libe_lib_a_CFLAGS = $(m32_cflags) -fno-pie -fno-lto

package_files += $(chip_dir)/libshmem-chip.so $(chip_dir)/libe-lib.a \
	$(elib_headers:%=$(chip_dir)/include/%)
endif
endif

noinst_DATA += $(package_files)
CLEANFILES += $(package_files)
install_steps += install-package-files
uninstall_steps += uninstall-package-files

$(chip_dir)/libshmem-chip.so: $(sim_exact_libcore_a_OBJECTS) $(sim_exact_libapi_a_OBJECTS)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) $(exact_cflags) $(CFLAGS) $(LDFLAGS) -shared -o $@ \
	    -Wl,-soname,$(@F) -Wl,-O1 $^ -lrt $(LIBS)

$(elib_headers:%=$(chip_dir)/include/%): $(chip_dir)/include/%: sim/elib/include/%
	$(AM_V_at)$(MKDIR_P) $(@D) && cp -f $< $@

install-package-files: $(package_files)
	for file in $(package_files:lib/%=%); do \
	    if test -x "lib/$$file"; then mode=755; else mode=644; fi; \
	    $(MKDIR_P) "$(DESTDIR)$(libdir)/$${file%/*}" && \
	    $(INSTALL) -m $$mode "lib/$$file" "$(DESTDIR)$(libdir)/$$file" || exit; \
	done

uninstall-package-files:
	rm -f $(foreach file,$(package_files:lib/%=%),'$(DESTDIR)$(libdir)/$(file)')
