# The OpenSHMEM library. Every target compiles the same api/ and core/ files with its own port.
include libshmem/api/local.mk
include libshmem/core/local.mk
include libshmem/port/sim/local.mk
include libshmem/port/epiphany/local.mk
