shell_tests += tests/launcher/endings.test tests/launcher/limits.test tests/launcher/options.test \
	tests/launcher/output.test
EXTRA_DIST += tests/launcher/ending.c tests/launcher/jobs.sh tests/launcher/slow_disk.c \
	tests/launcher/terminal.py
shell_tests += tests/launcher/habits.test
EXTRA_DIST += tests/launcher/together.c
