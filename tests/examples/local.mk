shell_tests += tests/examples/examples.test tests/examples/run.test
