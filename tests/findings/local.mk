shell_tests += tests/findings/hosts.test tests/findings/levels.test tests/findings/races.test
EXTRA_DIST += tests/findings/.lint-flags tests/findings/faults.c tests/findings/findings.sh tests/findings/races.c \
	tests/findings/results.py tests/findings/core.c tests/findings/host.c tests/findings/mailbox.h \
	tests/findings/scopes.cc
