shell_tests += tests/twin/instructions.test \
	tests/twin/literal.test tests/twin/map.test tests/twin/script.test tests/twin/stack.test \
	tests/twin/structs.test
EXTRA_DIST += tests/twin/kernels.c tests/twin/.lint-flags tests/twin/common.sh tests/twin/depth.c \
	tests/twin/differential.py tests/twin/programs.py
