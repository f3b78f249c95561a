unit_tests += tests/sim/grid tests/sim/size
tests_sim_grid_SOURCES = tests/sim/grid.c
tests_sim_size_SOURCES = tests/sim/size.c
