shell_tests += tests/gdb/commands.test tests/gdb/session.test
EXTRA_DIST += tests/gdb/gdb.sh tests/gdb/ring.c
