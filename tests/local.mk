# Tests speak TAP. Shell tests, and the sources that they use, are found by their suffixes. A topic
# needs a local.mk only to add C unit tests to unit_tests, or for a target of its own.
TEST_EXTENSIONS = .test
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_COMPILER = timeout -k 5 600
TEST_LOG_DRIVER = $(LOG_DRIVER)
TEST_LOG_COMPILER = $(LOG_COMPILER) bash
AM_TESTS_ENVIRONMENT = export EPIMESH_BUILD='$(abs_builddir)';

test_files = $(call files_in,tests,$1)
test_suffixes = awk c cc cpp f f90 F90 h js pml py S sh test txt
EXTRA_DIST += $(call test_files,*.h *.sh */*/*.h */.lint-flags $(test_suffixes:%=*/*.%))

shell_tests = $(call test_files,*/*.test)
quick_shell_tests = $(sort $(filter-out $(install_tests) $(system_tests),$(shell_tests)))
unit_tests =

if !FOR_CHIP
if LAUNCHER
TESTS += @QUICK_SHELL_TESTS@ $(unit_tests)
check_PROGRAMS += $(unit_tests)

include tests/bench/local.mk
include tests/check/local.mk
include tests/chip/local.mk
include tests/control/local.mk
include tests/install/local.mk
include tests/profile/local.mk
include tests/systems/local.mk
include tests/unit/local.mk
endif
endif
