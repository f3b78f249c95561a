shell_tests += tests/reports/stacks.test
EXTRA_DIST += tests/reports/stacks.c tests/reports/stacks.txt
