shell_tests += tests/api/collective.test tests/api/one_sided.test tests/api/untyped.test
EXTRA_DIST += tests/api/element.h tests/api/group.h tests/api/job.h tests/api/typed.h \
    tests/api/typed.sh tests/api/atomic.c tests/api/collective.c tests/api/contention.c \
    tests/api/heap.c tests/api/many_groups.c \
    tests/api/ordering.c tests/api/queries.c tests/api/reduce.c tests/api/rma.c \
    tests/api/sizes.c tests/api/teams.c tests/api/wait.c
