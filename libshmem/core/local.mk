# The untyped library, the same for every target.
core_sources = \
	libshmem/core/atomic.c \
	libshmem/core/atomic.h \
	libshmem/core/context.c \
	libshmem/core/control.h \
	libshmem/core/core.h \
	libshmem/core/exchange.c \
	libshmem/core/extensions.h \
	libshmem/core/group.c \
	libshmem/core/group.h \
	libshmem/core/lock.c \
	libshmem/core/memory.c \
	libshmem/core/mesh.c \
	libshmem/core/order.c \
	libshmem/core/order.h \
	libshmem/core/placed_lock.c \
	libshmem/core/raw_memory.c \
	libshmem/core/reduce.c \
	libshmem/core/reduce.h \
	libshmem/core/scalar.h \
	libshmem/core/setup.c \
	libshmem/core/signal.c \
	libshmem/core/split.c \
	libshmem/core/team.c \
	libshmem/core/team.h \
	libshmem/core/transfer.c \
	libshmem/core/transfer.h \
	libshmem/core/wait.c \
	libshmem/port/entry.h \
	libshmem/port/port.h
