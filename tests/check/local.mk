unit_tests += tests/check/pe_list
tests_check_pe_list_LDADD = sim/libsim.a
