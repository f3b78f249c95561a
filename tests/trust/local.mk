shell_tests += tests/trust/scribble.test
EXTRA_DIST += tests/trust/scribble.c tests/trust/sound.c
