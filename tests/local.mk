# Tests speak TAP. A topic's local.mk adds its shell tests to shell_tests, its C unit tests to
# unit_tests, and the files that they use to EXTRA_DIST.
TEST_EXTENSIONS = .test
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_COMPILER = timeout -k 5 600
TEST_LOG_DRIVER = $(LOG_DRIVER)
TEST_LOG_COMPILER = $(LOG_COMPILER) bash
AM_TESTS_ENVIRONMENT = export EPIMESH_BUILD='$(abs_builddir)';

shell_tests =
unit_tests =
EXTRA_DIST += $(shell_tests) tests/expect.h tests/named_cases.h tests/random.h tests/tap.h tests/tap.sh

if !FOR_CHIP
if LAUNCHER
TESTS += $(shell_tests) $(unit_tests)
check_PROGRAMS += $(unit_tests)

include tests/api/local.mk
include tests/bench/local.mk
include tests/check/local.mk
include tests/chip/local.mk
include tests/control/local.mk
include tests/exact/local.mk
include tests/examples/local.mk
include tests/gdb/local.mk
include tests/generator/local.mk
include tests/launcher/local.mk
include tests/findings/local.mk
include tests/fortran/local.mk
include tests/harness/local.mk
include tests/hosts/local.mk
include tests/install/local.mk
include tests/interface/local.mk
include tests/litmus/local.mk
include tests/manual/local.mk
include tests/model/local.mk
include tests/process/local.mk
include tests/profile/local.mk
include tests/race/local.mk
include tests/reports/local.mk
include tests/seed/local.mk
include tests/systems/local.mk
include tests/trust/local.mk
include tests/twin/local.mk
include tests/unit/local.mk
endif
endif
