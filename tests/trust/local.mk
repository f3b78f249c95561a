shell_tests += tests/trust/limits.test tests/trust/scribble.test
EXTRA_DIST += tests/trust/limits.c tests/trust/programs.c tests/trust/scribble.c tests/trust/sound.c
