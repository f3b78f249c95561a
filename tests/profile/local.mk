unit_tests += tests/profile/cost
tests_profile_cost_LDADD = host/libhost.a
