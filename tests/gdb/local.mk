shell_tests += tests/gdb/commands.test tests/gdb/host.test tests/gdb/session.test
EXTRA_DIST += $(addprefix tests/gdb/,.lint-flags bank.c core.c gdb.sh host.c ring.c)
