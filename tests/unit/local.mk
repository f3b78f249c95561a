unit_tests += tests/unit/barrier tests/unit/deadlock tests/unit/eventcount tests/unit/governor \
	tests/unit/grid tests/unit/segment tests/unit/size
tests_unit_barrier_SOURCES = tests/unit/barrier.c sim/sync/barrier.c
# Flags of its own give it objects of its own.
tests_unit_barrier_CPPFLAGS = $(AM_CPPFLAGS)
tests_unit_barrier_LDADD = sim/libsim.a
tests_unit_deadlock_LDADD = $(host_libraries)
tests_unit_eventcount_LDADD = sim/libsim.a
tests_unit_governor_LDADD = host/libhost.a
tests_unit_segment_LDADD = sim/libsim.a
