shell_tests += tests/harness/harness.test tests/harness/layers.test
