# The virtual machine. Each folder adds its files to these lists.
# For the daemon and the PEs alike:
sim_shared_sources =
# For a PE's process, under either address map:
sim_pe_sources =
# For a PE's process, under the wide map only:
sim_wide_sources =

include sim/compat/local.mk
include sim/util/local.mk
include sim/abi/local.mk
include sim/segment/local.mk
include sim/pe/local.mk
include sim/memory/local.mk
include sim/sync/local.mk
include sim/tools/local.mk

if !FOR_CHIP
noinst_LIBRARIES += sim/libsim.a
sim_libsim_a_SOURCES = $(sim_shared_sources)
endif
