unit_tests += tests/chip/arena tests/chip/format
tests_chip_arena_SOURCES = tests/chip/arena.c libshmem/port/arena.c
tests_chip_format_SOURCES = tests/chip/format.c libshmem/port/epiphany/libc/digits.c \
	libshmem/port/epiphany/libc/format.c
tests_chip_format_LDADD = -lm

EXTRA_DIST += tests/chip/kernel.c
