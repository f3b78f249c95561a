# autoreconf -i && ./configure && make check
AC_INIT([neighbours], [1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign])

AC_PROG_CC([oshcc])
AC_PROG_AWK
AC_ARG_VAR([OSHRUN], [the OpenSHMEM launcher])
AC_PATH_PROG([OSHRUN], [oshrun])
AS_IF([test -z "$OSHRUN"], [AC_MSG_ERROR([oshrun is missing])])
AC_CHECK_FUNC([shmem_init], [], [AC_MSG_ERROR([$CC does not link OpenSHMEM programs])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
