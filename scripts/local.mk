EXTRA_DIST += scripts/setup
