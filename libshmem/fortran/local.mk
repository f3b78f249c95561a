# The Fortran API. It is C, and part of the native library.
fortran_files = \
	libshmem/fortran/atomics.c libshmem/fortran/collectives.c libshmem/fortran/heap.c \
	libshmem/fortran/names.c libshmem/fortran/rma.c libshmem/fortran/setup.c
fortran_sources =
c_prototypes = libshmem/include/shmem.h.in libshmem/include/shmemx.h.in

if FORTRAN
fortran_sources += $(fortran_files)
fortran_wrapper = oshfort
nodist_include_HEADERS += include/shmem.fh
nodist_mpp_HEADERS += include/mpp/shmem.fh
endif

$(fortran_files): %: %.in $(c_prototypes) $(expander)
	$(call EXPAND_AFTER,$(c_prototypes))

include/shmem.fh include/mpp/shmem.fh: libshmem/fortran/shmem.fh.in $(c_prototypes) $(expander)
	$(call EXPAND_AFTER,$(c_prototypes))

CLEANFILES += $(fortran_files) include/shmem.fh include/mpp/shmem.fh
EXTRA_DIST += $(fortran_files:=.in) libshmem/fortran/fortran.h libshmem/fortran/shmem.fh.in
