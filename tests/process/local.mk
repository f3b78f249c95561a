shell_tests += tests/process/process.test
EXTRA_DIST += tests/process/endings.c tests/process/heap_size.c tests/process/memory.c \
    tests/process/plugin.c tests/process/plugin.h tests/process/plugin_user.c \
    tests/process/lock_order.c tests/process/ring.c tests/process/threads.c
shell_tests += tests/process/crowd.test
EXTRA_DIST += tests/process/crowd.c tests/process/upheavals.c
shell_tests += tests/process/descriptors.test tests/process/files.test
EXTRA_DIST += tests/process/descriptors.c tests/process/files.c tests/process/streams.cc \
    tests/process/units.f90 tests/process/deaf.c
shell_tests += tests/process/fork_server.test
EXTRA_DIST += tests/process/origin.c
shell_tests += tests/process/heap_growth.test
EXTRA_DIST += tests/process/heap_growth.c
shell_tests += tests/process/polling.test
EXTRA_DIST += tests/process/polling.c
