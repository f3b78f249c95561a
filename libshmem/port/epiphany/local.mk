# The chip's port, and what a program needs of a C library there.
include libshmem/port/epiphany/elib/local.mk
port_epiphany_sources = $(port_sources) $(heap_arena_sources) $(chip_elib_sources) \
	libshmem/port/epiphany/chip.h \
	libshmem/port/epiphany/copy.c \
	libshmem/port/epiphany/dma.c \
	libshmem/port/epiphany/heap.c \
	libshmem/port/epiphany/layout.h \
	libshmem/port/epiphany/libc/atexit.c \
	libshmem/port/epiphany/libc/digits.c libshmem/port/epiphany/libc/digits.h \
	libshmem/port/epiphany/libc/format.c libshmem/port/epiphany/libc/format.h \
	libshmem/port/epiphany/libc/malloc.c \
	libshmem/port/epiphany/libc/process.c \
	libshmem/port/epiphany/libc/stack.c \
	libshmem/port/epiphany/libc/stdio.c \
	libshmem/port/epiphany/mailbox.h \
	libshmem/port/epiphany/mesh.c \
	libshmem/port/epiphany/output.c \
	libshmem/port/epiphany/port_entry.h \
	libshmem/port/epiphany/port_inline.h \
	libshmem/port/epiphany/port_types.h \
	libshmem/port/epiphany/start.c

# Only -O2 is safe with this compiler, so these take back what it spends on speed. All of the
# library lies in a core's first 64 KB, where an address is one instruction. Scheduling stays:
# it also removes dead copies of the flags, on which the compiler can crash.
chip_size_cflags = -ffunction-sections -fdata-sections -fno-ipa-icf \
	-msmall16 -mshort-calls -mbranch-cost=1 -fno-move-loop-invariants -fno-partial-inlining \
	-fno-reorder-blocks -fno-thread-jumps -fno-tree-ch -fno-tree-pre \
	-fno-tree-loop-im \
	-fno-tree-loop-distribute-patterns -fno-tree-scev-cprop -fno-tree-vectorize

chip_source = lib/epimesh/chip-source.tar
chip_source_files = configure Makefile.in \
	$(addprefix build-aux/,ar-lib compile config.guess config.sub depcomp install-sh missing) \
	build-aux/tap-driver.sh \
	$(sort $(filter libshmem/% sim/%.h sim/chip/elib/data.c,$(DIST_SOURCES) $(EXTRA_DIST)))
chipdir = $(pkglibdir)

EXTRA_DIST += libshmem/port/epiphany/core.ld libshmem/port/epiphany/host_stdio.h

if FOR_CHIP
lib_LIBRARIES += lib/libshmem.a
lib_libshmem_a_SOURCES = $(osh_sources) $(osh_drain_sources) $(port_epiphany_sources)
nodist_lib_libshmem_a_SOURCES = $(api_sources)
lib_libshmem_a_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/libshmem/port/epiphany
lib_libshmem_a_CFLAGS = $(AM_CFLAGS) $(api_cflags) $(chip_size_cflags) -mfp-mode=round-nearest \
	-fno-peephole2 -fdbg-cnt=postreload_cse:0
lib_libshmem_a_AR = $(AR) cq
chip_DATA = libshmem/port/epiphany/core.ld $(chip_layouts)
install_steps += install-chip-library
chip_includedir = $(includedir)
chip_include_HEADERS = libshmem/port/epiphany/host_stdio.h $(chip_elib_headers)
else
# A library serves only the cross compiler that built it, and that may come later. So the native
# build keeps the sources, and `oshcc --hardware` builds them when it is first used.
noinst_DATA += $(chip_source)
CLEANFILES += $(chip_source)
chip_DATA = $(chip_source)
endif

# The same sources give the same bytes, which name the library in the cache.
$(chip_source): $(chip_source_files) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && tar -cf $@.tmp -C $(srcdir) --mtime=@1000000000 --owner=0 \
	    --group=0 --mode=go-w $(chip_source_files) && mv $@.tmp $@

# An archive cannot hide its inner names, such as osh_init, so they get a suffix that no program
# can clash with. Those that the linker script uses stay.
install-chip-library: install-libLIBRARIES
	$$($(CC) -print-prog-name=nm) -g --defined-only lib/libshmem.a | \
	    $(AWK) '$$3 ~ /^_?(arena|chip|osh|port)_/ && !seen[$$3]++ { print $$3 }' | \
	    while read -r name; do \
	        grep -qw "$$name" $(srcdir)/libshmem/port/epiphany/core.ld || echo "$$name $$name.epimesh"; \
	    done >lib/inner-names
	$$($(CC) -print-prog-name=objcopy) --redefine-syms=lib/inner-names '$(DESTDIR)$(libdir)/libshmem.a'
	rm -f lib/inner-names

# Just what a program for the chip needs.
install-chip: install-chip-library install-chipDATA install-chip_includeHEADERS \
	install-nodist_includeHEADERS install-nodist_mppHEADERS
$(lib_libshmem_a_OBJECTS): | $(api_headers)
phony_targets += install-chip install-chip-library
