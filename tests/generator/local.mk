shell_tests += tests/generator/generator.test
EXTRA_DIST += \
	tests/generator/atomics.c \
	tests/generator/collectives.c \
	tests/generator/episode.c \
	tests/generator/flags.c \
	tests/generator/generator.h \
	tests/generator/groups.c \
	tests/generator/heap.c \
	tests/generator/main.c \
	tests/generator/transfers.c
