shell_tests += tests/reports/collectives.test tests/reports/core_files.test \
	tests/reports/hosts.test \
	tests/reports/stacks.test tests/reports/stalls.test tests/reports/threads.test \
	tests/reports/undisturbed.test
EXTRA_DIST += tests/reports/collectives.c tests/reports/collectives.txt tests/reports/core_files.c \
	tests/reports/stacks.c tests/reports/stacks.txt tests/reports/stalls.c tests/reports/threads.c \
	tests/reports/threads.txt tests/reports/core.c tests/reports/host.c tests/reports/order.h \
	tests/reports/undisturbed.c
