# These build Epimesh again, or need Open MPI, so `make check` leaves them to `make check-install`.
install_tests = tests/install/sources.test tests/install/package.test tests/install/openmpi.test

check-install: all
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS='$(install_tests)' check_PROGRAMS= \
	    TEST_SUITE_LOG=install-suite.log

CLEANFILES += install-suite.log $(install_tests:.test=.log) $(install_tests:.test=.trs)
