unit_tests += tests/unit/grid tests/unit/size
tests_unit_grid_SOURCES = tests/unit/grid.c
tests_unit_size_SOURCES = tests/unit/size.c

unit_tests += tests/unit/deadlock tests/unit/eventcount
tests_unit_deadlock_SOURCES = tests/unit/deadlock.c
tests_unit_deadlock_LDADD = host/tools/report/libreport.a sim/libsim.a $(DW_LIBS)
tests_unit_eventcount_SOURCES = tests/unit/eventcount.c
tests_unit_eventcount_LDADD = sim/libsim.a

shell_tests += tests/unit/layout.test
EXTRA_DIST += tests/unit/layout.txt
