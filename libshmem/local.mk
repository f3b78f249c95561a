# The OpenSHMEM library. Every target compiles the same api/ and portable/ files with its own port.
include libshmem/api/local.mk
include libshmem/include/local.mk
include libshmem/fortran/local.mk
include libshmem/portable/local.mk
include libshmem/heap/local.mk
include libshmem/port/local.mk

# The native library is compiled once, for both the archive and the shared object.
libshmem_cppflags = $(AM_CPPFLAGS) -I$(srcdir)/libshmem/port/sim
libshmem_cflags = $(AM_CFLAGS) -fPIC -fvisibility=hidden -pthread
soname = libshmem.so.0

EXTRA_DIST += libshmem/archive libshmem/libshmem.map

if !FOR_CHIP
# Never built: it is here to give the entry points flags of their own.
EXTRA_LIBRARIES = libshmem/libapi.a
nodist_libshmem_libapi_a_SOURCES = $(api_sources) $(fortran_sources)
libshmem_libapi_a_CPPFLAGS = $(libshmem_cppflags)
libshmem_libapi_a_CFLAGS = $(libshmem_cflags) $(api_native_cflags)

lib_LIBRARIES += lib/libshmem.a
lib_libshmem_a_SOURCES = $(osh_sources) $(port_sim_sources) $(sim_pe_sources) \
	$(sim_shared_sources) $(heap_wide_sources) $(sim_wide_sources)
lib_libshmem_a_CPPFLAGS = $(libshmem_cppflags)
lib_libshmem_a_CFLAGS = $(libshmem_cflags) -fdata-sections
lib_libshmem_a_LIBADD = $(libshmem_libapi_a_OBJECTS)
lib_libshmem_a_DEPENDENCIES = $(libshmem_libapi_a_OBJECTS)
lib_libshmem_a_AR = CC='$(CC)' AR='$(AR)' OBJCOPY='$(OBJCOPY)' $(srcdir)/libshmem/archive
# Even if the user's CFLAGS ask for it: the archive needs machine code.
$(lib_libshmem_a_OBJECTS) $(libshmem_libapi_a_OBJECTS): override CFLAGS += -fno-lto

noinst_DATA += lib/libshmem.so
CLEANFILES += lib/libshmem.so lib/$(soname)
install_steps += install-libshmem
uninstall_steps += uninstall-libshmem
endif

# Not to be unloaded: it has exit and fork handlers, and the process is a core for life.
# Bound at once, so that a fork server does that for all its children.
# Sorting gathers its small variables in a few pages, each of which such a child must copy.
# It has its own copy of the unwinder, as loading libgcc_s would slow every start.
lib/$(soname): lib/libshmem.a libshmem/libshmem.map
	$(AM_V_CCLD)$(CC) $(libshmem_cflags) $(CFLAGS) $(LDFLAGS) -shared -o $@ -Wl,-soname,$(soname) \
	    -Wl,--version-script,$(srcdir)/libshmem/libshmem.map -Wl,-z,nodelete,-z,now -Wl,-O1 \
	    -Wl,--sort-section=alignment \
	    -Wl,--whole-archive lib/libshmem.a -Wl,--no-whole-archive -static-libgcc $(LIBS)

lib/libshmem.so: lib/$(soname)
	$(AM_V_at)ln -sf $(soname) $@

install-libshmem: lib/$(soname)
	$(MKDIR_P) '$(DESTDIR)$(libdir)'
	$(INSTALL_PROGRAM) lib/$(soname) '$(DESTDIR)$(libdir)'
	ln -sf $(soname) '$(DESTDIR)$(libdir)/libshmem.so'

uninstall-libshmem:
	rm -f '$(DESTDIR)$(libdir)/$(soname)' '$(DESTDIR)$(libdir)/libshmem.so'
