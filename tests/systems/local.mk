# These build Epimesh for other systems, so `make check` leaves them to `make check-systems`.
system_tests = $(addprefix tests/systems/,debian-13.test aarch64.test arm.test clang.test \
	glibc-2.28.test musl.test action.test)
EXTRA_DIST += $(system_tests) $(addprefix tests/systems/,emulate.sh guest smoke.c smoke.sh systems.sh)

check-systems: all
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(system_tests)' check_PROGRAMS= \
	    TEST_SUITE_LOG=systems-suite.log LOG_COMPILER='timeout -k 5 1500'

CLEANFILES += systems-suite.log $(system_tests:.test=.log) $(system_tests:.test=.trs)
clean_steps += clean-systems
clean-systems:
	rm -rf systems
