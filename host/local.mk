# What runs beside the cores.
if !FOR_CHIP
# A rule that depends on $(constants) may use $(copy_with_constants); see constants.c.
constants = host/constants.sed
EXTRA_DIST += host/constants.c
CLEANFILES += $(constants) host/constants.s
copy_with_constants = $(AM_V_at)$(MKDIR_P) $(@D) && rm -f $@ && \
	sed -f $(constants) $< >$@ && chmod --reference=$< $@

$(constants): host/constants.c $(wildcard $(srcdir)/sim/abi/*.h $(srcdir)/sim/segment/*.h) \
		libshmem/port/epiphany/core.ld libshmem/port/epiphany/layout.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CC) $(AM_CPPFLAGS) $(CPPFLAGS) -S $< -o host/constants.s && \
	sed -n 's/.*"=> \([A-Z0-9_]*\) [^-0-9]*\([-0-9]*\)".*/\1 \2/p' host/constants.s | \
	while read -r name value; do \
	    printf 's/@%s@/%s/g; s/@%s:x@/0x%x/g\n' $$name $$value $$name $$value; \
	done >$@ && \
	sed -n 's|^PROVIDE(\(.*\) = \([0-9]*\));|s/@\1@/\2/g|p' $(srcdir)/libshmem/port/epiphany/core.ld >>$@

include host/cmd/oshcc/local.mk

# Each folder adds its files to one library, which the commands link.
if LAUNCHER
noinst_LIBRARIES += host/libhost.a
host_libhost_a_SOURCES =
host_libhost_a_CPPFLAGS = $(AM_CPPFLAGS) $(UV_CFLAGS) $(DW_CFLAGS)
host_libraries = host/libhost.a sim/libsim.a $(UV_LIBS) $(DW_LIBS) -lm

include host/util/local.mk
include host/control/local.mk
include host/daemon/local.mk
include host/board/local.mk
include host/cmd/epimesh/local.mk
include host/cmd/oshrun/local.mk
include host/tools/local.mk
include host/twin/local.mk
include host/sdk/hal/local.mk
include host/sdk/coprthr/local.mk
include host/sdk/esdk/local.mk
include host/sdk/utils/local.mk
include host/sdk/oshload/local.mk
endif
endif
