unit_tests += tests/unit/grid tests/unit/size
tests_unit_grid_SOURCES = tests/unit/grid.c
tests_unit_size_SOURCES = tests/unit/size.c

unit_tests += tests/unit/barrier tests/unit/deadlock tests/unit/eventcount
tests_unit_barrier_SOURCES = tests/unit/barrier.c sim/sync/barrier.c
# Flags of its own give it objects of its own.
tests_unit_barrier_CPPFLAGS = $(AM_CPPFLAGS)
tests_unit_barrier_LDADD = sim/libsim.a
tests_unit_deadlock_SOURCES = tests/unit/deadlock.c
tests_unit_deadlock_LDADD = $(host_libraries)
tests_unit_eventcount_SOURCES = tests/unit/eventcount.c
tests_unit_eventcount_LDADD = sim/libsim.a

unit_tests += tests/unit/segment
tests_unit_segment_SOURCES = tests/unit/segment.c
tests_unit_segment_LDADD = sim/libsim.a
