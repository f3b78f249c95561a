shell_tests += tests/interface/exports.test tests/interface/headers.test \
	tests/interface/generic.test \
	tests/interface/expander.test tests/interface/oshcc.test tests/interface/loading.test
EXTRA_DIST += tests/interface/c-names.txt tests/interface/fortran-names.txt \
	tests/interface/calls.awk tests/interface/synopses.txt \
	tests/interface/generic.c tests/interface/traffic.c
