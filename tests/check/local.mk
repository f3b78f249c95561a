shell_tests += tests/check/hangs.test tests/check/legal.test tests/check/memory.test \
	tests/check/misuse.test tests/check/portability.test tests/check/variables.test
unit_tests += tests/check/pe_list
tests_check_pe_list_SOURCES = tests/check/pe_list.c
tests_check_pe_list_LDADD = sim/libsim.a
EXTRA_DIST += tests/check/addresses.c tests/check/addresses.txt tests/check/collectives.c \
	tests/check/collectives.txt tests/check/handles.c tests/check/handles.txt tests/check/hangs.c \
	tests/check/hangs.txt tests/check/legal.c tests/check/memory.c tests/check/overload.cc \
	tests/check/scenario.h tests/check/transcript.sh tests/check/common.f90 \
	tests/check/portability.c tests/check/portability.txt tests/check/variables.c \
	tests/check/variables.txt
