shell_tests += tests/seed/cores.test tests/seed/explore.test tests/seed/hosts.test \
	tests/seed/repeat.test tests/seed/threads.test
EXTRA_DIST += tests/seed/chatter.c tests/seed/cores.c tests/seed/faults.c tests/seed/futures.cpp \
	tests/seed/host.c tests/seed/idioms.c tests/seed/mailbox.h tests/seed/mailboxes.c \
	tests/seed/no_personality.c tests/seed/openmp.c tests/seed/pointers.c tests/seed/seeds.sh \
	tests/seed/squarer.c tests/seed/threads.c
shell_tests += tests/seed/output.test
EXTRA_DIST += tests/seed/.lint-flags tests/seed/long_run.c tests/seed/nested.c tests/seed/output.c
