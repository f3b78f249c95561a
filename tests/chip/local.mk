unit_tests += tests/chip/arena tests/chip/format
tests_chip_arena_SOURCES = tests/chip/arena.c libshmem/heap/arena.c
tests_chip_format_SOURCES = tests/chip/format.c libshmem/port/epiphany/libc/digits.c \
	libshmem/port/epiphany/libc/format.c
tests_chip_format_LDADD = -lm

# The core, twice, on the port in posted/. Its PEs swap the globals, which would upset a sanitizer.
check_PROGRAMS += tests/chip/posted/drained tests/chip/posted/undrained
posted_sources = $(osh_sources) $(osh_drain_sources) tests/chip/posted/main.c \
	tests/chip/posted/network.c tests/chip/posted/one_sided.c tests/chip/posted/together.c
posted_cppflags = $(AM_CPPFLAGS) -I$(srcdir)/tests/chip/posted
# What no scenario calls is dropped, so the port needs no heap.
posted_cflags = $(AM_CFLAGS) -fno-sanitize=all -ffunction-sections
tests_chip_posted_drained_SOURCES = $(posted_sources)
tests_chip_posted_drained_CPPFLAGS = $(posted_cppflags) -DPOSTED_DRAINS=1
tests_chip_posted_drained_CFLAGS = $(posted_cflags)
tests_chip_posted_drained_LDFLAGS = -Wl,--gc-sections
tests_chip_posted_undrained_SOURCES = $(posted_sources)
tests_chip_posted_undrained_CPPFLAGS = $(posted_cppflags) -DPOSTED_DRAINS=0
tests_chip_posted_undrained_CFLAGS = $(posted_cflags)
tests_chip_posted_undrained_LDFLAGS = -Wl,--gc-sections
