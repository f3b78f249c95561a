EXTRA_DIST += examples/halo.c examples/hello.c examples/mailbox.c examples/matmul.c \
	examples/placement.c examples/primes.c

# Other languages, a profiler, and projects that use an installed Epimesh.
EXTRA_DIST += examples/fortran/pi.f90 examples/python/squares.py examples/profiler/profiler.c \
	examples/automake/configure.ac examples/automake/Makefile.am examples/automake/neighbours.c \
	examples/cmake/CMakeLists.txt examples/cmake/tickets.c \
	examples/make/Makefile examples/make/token.c

# A host program and its core program.
EXTRA_DIST += $(addprefix examples/parallella/,.lint-flags Makefile core.c histogram.h host.c)
EXTRA_DIST += $(addprefix examples/framebuffer/,.lint-flags Makefile core.c host.c screen.h)
