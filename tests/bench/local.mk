# `make bench BENCH="--runs 3 peer"` passes those words to run.py.
EXTRA_DIST += tests/bench/without-network

bench: all
	python3 $(srcdir)/tests/bench/run.py --build . $(BENCH)
phony_targets += bench
