# For a port whose writes are posted.
osh_drain_sources = libshmem/portable/drain.c

# The untyped library, the same for every target.
osh_sources = \
	libshmem/portable/algorithm.h \
	libshmem/portable/atomic.c libshmem/portable/atomic.h \
	libshmem/portable/central.c \
	libshmem/portable/context.c \
	libshmem/portable/control.h \
	libshmem/portable/dissemination.c \
	libshmem/portable/exchange.c \
	libshmem/portable/extensions.h \
	libshmem/portable/group.c libshmem/portable/group.h \
	libshmem/portable/in_place.h \
	libshmem/portable/inline.h \
	libshmem/portable/lock.c \
	libshmem/portable/made_teams.c \
	libshmem/portable/memory.c \
	libshmem/portable/mesh.c \
	libshmem/portable/order.c libshmem/portable/order.h \
	libshmem/portable/osh.h \
	libshmem/portable/placed_lock.c \
	libshmem/portable/raw_memory.c \
	libshmem/portable/reduce.c libshmem/portable/reduce.h \
	libshmem/portable/scalar.h \
	libshmem/portable/setup.c \
	libshmem/portable/signal.c \
	libshmem/portable/split.c \
	libshmem/portable/steps.h \
	libshmem/portable/tables.c \
	libshmem/portable/team.c libshmem/portable/team.h \
	libshmem/portable/transfer.c libshmem/portable/transfer.h \
	libshmem/portable/tree.c libshmem/portable/tree.h \
	libshmem/portable/tree_reduce.c \
	libshmem/portable/wait.c
