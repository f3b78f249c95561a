shell_tests += tests/race/cases.test tests/race/chip.test tests/race/polling.test \
	tests/race/race.test tests/race/threads.test
EXTRA_DIST += \
	tests/race/accesses.c \
	tests/race/cases.h \
	tests/race/contexts.c \
	tests/race/early.f90 \
	tests/race/library.c \
	tests/race/loops.c \
	tests/race/many_contexts.c \
	tests/race/openmp.c \
	tests/race/order.c \
	tests/race/polling.c \
	tests/race/race.sh \
	tests/race/stacks.c \
	tests/race/steady.c \
	tests/race/threads.c \
	tests/race/threads.cpp \
	tests/race/unseen.h \
	tests/race/vector.cpp
