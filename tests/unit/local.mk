unit_tests += tests/unit/grid tests/unit/size
tests_unit_grid_SOURCES = tests/unit/grid.c
tests_unit_size_SOURCES = tests/unit/size.c
