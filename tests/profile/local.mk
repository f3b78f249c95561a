shell_tests += tests/profile/callers.test
shell_tests += tests/profile/chip.test tests/profile/counts.test tests/profile/files.test \
	tests/profile/page.test
EXTRA_DIST += $(addprefix tests/profile/,.lint-flags callers.c elib.c pointers.c host.c patterns.c probe.js profile.sh query.py)
unit_tests += tests/profile/cost
tests_profile_cost_SOURCES = tests/profile/cost.c
tests_profile_cost_LDADD = host/libhost.a
