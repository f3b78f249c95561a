AC_INIT([Epimesh], [0.2.0], [], [epimesh])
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

AS_CASE([$host_os], [linux*], [], [test $for_chip = yes || AC_MSG_ERROR([Epimesh needs Linux])])
AS_IF([${MAKE-make} --version 2>/dev/null | grep -q GNU], [], [AC_MSG_ERROR([GNU make is missing])])
AS_IF([bash -c 'declare -A table; : ${0@Q}' 2>/dev/null], [], [AC_MSG_ERROR([bash 4.4 or later is missing])])

AC_PROG_CC
# This wrapper leaves out the index that the unwinder needs.
AS_CASE([$CC], [*musl-gcc], [CC="$CC -Wl,--eh-frame-hdr"])
AC_ARG_VAR([CXX], [the C++ compiler that oshc++ runs])
AC_CHECK_TOOLS([CXX], [g++ c++ clang++], [g++])
AC_PROG_AWK
AC_PROG_LN_S
AC_PROG_MKDIR_P
AM_PROG_AR
AC_SUBST([ARFLAGS], [cr])
AC_PROG_RANLIB

AC_ARG_VAR([OBJCOPY], [the objcopy for what CC compiles])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test $for_chip = no], [
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM], [
        for OBJCOPY in "$OBJCOPY" "$($CC -print-prog-name=objcopy)" llvm-objcopy ""; do
            test -n "$OBJCOPY" && $OBJCOPY --localize-hidden conftest.$OBJEXT 2>&AS_MESSAGE_LOG_FD && break
        done])
    AS_IF([test -z "$OBJCOPY"],
        [AC_MSG_ERROR([no objcopy reads what $CC compiles: install the binutils for $host, or set OBJCOPY])])

    AC_CHECK_HEADER([linux/futex.h], [],
        [AC_MSG_ERROR([Linux's headers are missing (apt: linux-libc-dev; dnf: kernel-headers)])])
    AC_CHECK_FUNC([memfd_create], [], [AC_MSG_ERROR([the C library is too old: glibc 2.28 is enough])])
    AC_CHECK_FUNC([closefrom], [], [COMPAT_CPPFLAGS='-isystem $(srcdir)/sim/compat'])
    AC_CHECK_HEADER([valgrind/memcheck.h], [valgrind=yes])
    # Before glibc 2.34 these are libraries of their own.
    LIBS="$LIBS -lpthread -ldl -lrt"
])
AC_SUBST([COMPAT_CPPFLAGS])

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

# NEED_LIBRARY(VARIABLE, MODULE, FUNCTION, APT, DNF)
AC_DEFUN([NEED_LIBRARY], [
    PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([pkg-config finds no usable $2 (apt: $4; dnf: $5):
$$1_PKG_ERRORS])])
    saved_LIBS=$LIBS
    LIBS="$$1_LIBS $LIBS"
    AC_CHECK_FUNC([$3], [],
        [AC_MSG_ERROR([$CC cannot link with $$1_LIBS: is that library for another system? See config.log])])
    LIBS=$saved_LIBS
])

AC_ARG_ENABLE([launcher], [AS_HELP_STRING([--disable-launcher],
    [build only the library and oshcc, for programs that another build's oshrun will start])])
AS_IF([test $for_chip = yes], [enable_launcher=no])
AM_CONDITIONAL([LAUNCHER], [test "$enable_launcher" != no])
PKG_PROG_PKG_CONFIG
AS_IF([test "$enable_launcher" != no], [
    AS_IF([test -z "$PKG_CONFIG"],
        [AC_MSG_ERROR([pkg-config is missing (apt: pkg-config; dnf: pkgconf-pkg-config)])])
    NEED_LIBRARY([UV], [libuv >= 1.34], [uv_run], [libuv1-dev], [libuv-devel])
    NEED_LIBRARY([DW], [libdw], [dwfl_begin], [libdw-dev], [elfutils-devel])
    NEED_LIBRARY([PNG], [libpng >= 1.6], [png_sig_cmp], [libpng-dev], [libpng-devel])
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
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <errno.h>]], [[return errno + __i386__;]])],
        [epimesh_cv_m32=yes], [epimesh_cv_m32=no])
    CFLAGS=$saved_CFLAGS
])
AM_CONDITIONAL([EXACT], [test $epimesh_cv_m32 = yes && test "$enable_launcher" != no])

# Automake would take a function of make's in TESTS for a test's name, so it must not see this one.
AC_SUBST([QUICK_SHELL_TESTS], ['$(quick_shell_tests)'])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test "$enable_launcher" != no], [
    AS_IF([test $epimesh_cv_m32 = no], [AC_MSG_NOTICE(
        [no --chip and no SDK: they need x86 and a 32-bit C library (apt: gcc-multilib; dnf: glibc-devel.i686)])])
    AS_IF([test -z "$FC" && test "$enable_fortran" != no],
        [AC_MSG_NOTICE([no Fortran API: it needs gfortran (apt: gfortran; dnf: gcc-gfortran)])])
    AS_IF([test "$valgrind" != yes],
        [AC_MSG_NOTICE([no help for Valgrind: it needs its headers (apt: valgrind; dnf: valgrind-devel)])])
])
