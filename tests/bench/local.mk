# `make bench BENCH="--runs 3 peer"` passes those words to run.py.
shell_tests += tests/bench/bench.test
EXTRA_DIST += \
	tests/bench/bench.c \
	tests/bench/floor.c \
	tests/bench/product.c \
	tests/bench/rounds.h \
	tests/bench/run.py \
	tests/bench/spin.c \
	tests/bench/strain.c \
	tests/bench/timing.h \
	tests/bench/without-network

bench: all
	python3 $(srcdir)/tests/bench/run.py --build . $(BENCH)
phony_targets += bench
