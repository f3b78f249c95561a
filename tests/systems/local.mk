# These build Epimesh for other systems, so `make check` leaves them to `make check-systems`.
system_tests = $(call test_files,systems/*.test)
EXTRA_DIST += tests/systems/guest

check-systems: all
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(system_tests)' check_PROGRAMS= \
	    TEST_SUITE_LOG=systems-suite.log LOG_COMPILER='timeout -k 5 1500'

CLEANFILES += systems-suite.log $(system_tests:.test=.log) $(system_tests:.test=.trs)
clean_steps += clean-systems
clean-systems:
	rm -rf systems
