shell_tests += tests/fortran/routines.test tests/fortran/endings.test
EXTRA_DIST += tests/fortran/fortran.sh tests/fortran/expect.f90 tests/fortran/atomics.f90 \
	tests/fortran/transfers.F90 tests/fortran/reductions.F90 tests/fortran/collectives.f90 \
	tests/fortran/heap.f90 tests/fortran/setup.f tests/fortran/endings.f90 \
	tests/fortran/undeclared.f90 tests/fortran/undeclared_double.f90
