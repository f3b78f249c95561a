unit_tests += tests/control/parser
tests_control_parser_LDADD = host/libhost.a
