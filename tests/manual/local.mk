shell_tests += tests/manual/pages.test tests/manual/tutorial.test
