AC_INIT([Epimesh], [0.1.0], [], [epimesh])
AC_CONFIG_SRCDIR([sim/segment/segment.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar no-define -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AS_CASE([$host_cpu], [epiphany], [for_chip=yes], [for_chip=no])
AM_CONDITIONAL([FOR_CHIP], [test $for_chip = yes])

# The cross compiler may be the eSDK's or the cached one, and knows where its other tools are.
AS_IF([test $for_chip = yes], [
    AS_IF([test -z "$CC"], [CC=$("$srcdir/scripts/toolchain" --find) ||
        AC_MSG_ERROR([there is no Epiphany compiler; scripts/toolchain builds one])])
    : ${AR:=$($CC -print-prog-name=ar)} ${RANLIB:=$($CC -print-prog-name=ranlib)}
])

AC_PROG_CC
AC_ARG_VAR([CXX], [the C++ compiler that oshc++ runs])
AC_CHECK_TOOLS([CXX], [g++ c++ clang++], [g++])
AC_PROG_AWK
AC_PROG_LN_S
AC_PROG_MKDIR_P
AM_PROG_AR
AC_SUBST([ARFLAGS], [cr])
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings"
WARNINGS="$WARNINGS -Wformat=2 -Wundef -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers], [build and test with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
    [SANITIZERS="-fsanitize=address,undefined -fno-sanitize-recover=all"])
AC_SUBST([SANITIZERS])

AS_IF([test $for_chip = no], [
    PKG_CHECK_MODULES([UV], [libuv >= 1.34], [],
        [AC_MSG_ERROR([libuv is missing (Debian: libuv1-dev)])])
    PKG_CHECK_MODULES([DW], [libdw], [],
        [AC_MSG_ERROR([libdw is missing (Debian: libdw-dev)])])
    PKG_CHECK_MODULES([PNG], [libpng >= 1.6], [],
        [AC_MSG_ERROR([libpng is missing (Debian: libpng-dev)])])
])

AC_ARG_ENABLE([fortran], [AS_HELP_STRING([--disable-fortran],
    [leave out the Fortran API, which is otherwise built if gfortran is there])])
AC_ARG_VAR([FC], [the Fortran compiler that oshfort runs])
AS_IF([test "$enable_fortran" = no || test $for_chip = yes], [FC=],
    [AC_CHECK_TOOL([FC], [gfortran])])
AS_IF([test -n "$FC"], [
    AC_CHECK_TYPE([__float128], [quad=__float128], [quad='long double'], [[ ]])
    AC_DEFINE_UNQUOTED([FORTRAN_QUAD], [$quad], [The C type of REAL*16.])
    # One routine takes arrays of any type; and a crash is ours to report.
    OSHFORT_FLAGS="-fcray-pointer -fno-backtrace"
    AS_IF([echo end | $FC -fallow-argument-mismatch -fsyntax-only -x f95 - >/dev/null 2>&1],
        [OSHFORT_FLAGS="$OSHFORT_FLAGS -fallow-argument-mismatch"])
], [test "$enable_fortran" = yes], [AC_MSG_ERROR([gfortran is missing])])
AC_SUBST([OSHFORT_FLAGS])
AM_CONDITIONAL([FORTRAN], [test -n "$FC"])

AC_CACHE_CHECK([whether $CC builds 32-bit x86 programs, for oshcc --chip], [epimesh_cv_m32], [
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -m32 -msse2"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <errno.h>]], [[return errno;]])],
        [epimesh_cv_m32=yes], [epimesh_cv_m32=no])
    CFLAGS=$saved_CFLAGS
])
AM_CONDITIONAL([EXACT], [test $epimesh_cv_m32 = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
