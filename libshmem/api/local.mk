# The typed entry points. Another target builds them by listing $(api_sources) as nodist_ sources,
# with its own port on the include path. A new template goes in api_sources, without its `.in`.
api_sources = \
	libshmem/api/atomics.c libshmem/api/collectives.c libshmem/api/deprecated.c \
	libshmem/api/memory.c libshmem/api/ordering.c libshmem/api/reductions.c libshmem/api/rma.c \
	libshmem/api/setup.c libshmem/api/signals.c libshmem/api/strided.c libshmem/api/teams.c \
	libshmem/api/names.c libshmem/api/waits.c libshmem/api/extensions.c

# With link-time optimization, a profiler's shmem_x and our weak one get mixed up.
api_cflags = -fno-lto
# Natively: keep the typed frame in backtraces, and vectorize the kernels at -O2.
api_native_cflags = $(api_cflags) -fno-optimize-sibling-calls -ftree-vectorize

expander = $(srcdir)/libshmem/api/expand/expand.awk $(srcdir)/libshmem/api/expand/derive.awk \
	$(srcdir)/libshmem/api/types.table
EXPAND = $(AWK) -f $(srcdir)/libshmem/api/expand/expand.awk -f $(srcdir)/libshmem/api/expand/derive.awk \
	$(srcdir)/libshmem/api/types.table

$(api_sources): %: %.in $(expander)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(EXPAND) $< >$@.tmp && mv $@.tmp $@

CLEANFILES += $(api_sources)
EXTRA_DIST += $(api_sources:=.in) libshmem/api/api.h libshmem/api/types.table \
	libshmem/api/expand/expand.awk libshmem/api/expand/derive.awk
