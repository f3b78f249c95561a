shell_tests += tests/seed/explore.test tests/seed/repeat.test
EXTRA_DIST += tests/seed/chatter.c tests/seed/faults.c tests/seed/idioms.c \
	tests/seed/no_personality.c
