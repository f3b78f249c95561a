shell_tests += tests/harness/harness.test
