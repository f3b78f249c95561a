shell_tests += tests/control/epimesh.test tests/control/socket.test
unit_tests += tests/control/parser
tests_control_parser_SOURCES = tests/control/parser.c
tests_control_parser_LDADD = host/libhost.a
EXTRA_DIST += tests/control/caller.py
