check_PROGRAMS = neighbours
TESTS = $(check_PROGRAMS)

LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_COMPILER = $(OSHRUN)
AM_LOG_FLAGS = -np 4 --timeout 60
