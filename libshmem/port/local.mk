# The ports. The build picks one by its include path.
port_sources = libshmem/port/bare.h libshmem/port/entry.h libshmem/port/port.h

include libshmem/port/sim/local.mk
include libshmem/port/exact/local.mk
include libshmem/port/epiphany/local.mk
