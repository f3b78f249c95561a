# What runs beside the cores. Each folder adds its files to one library, which the commands link.
if !FOR_CHIP
noinst_LIBRARIES += host/libhost.a
host_libhost_a_SOURCES =
host_libhost_a_CPPFLAGS = $(AM_CPPFLAGS) $(UV_CFLAGS) $(DW_CFLAGS)
host_libraries = host/libhost.a host/report/libreport.a sim/libsim.a $(UV_LIBS) $(DW_LIBS) -lpthread

include host/board/local.mk
include host/control/local.mk
include host/daemon/local.mk
include host/epimesh/local.mk
include host/gdb/local.mk
include host/hal/local.mk
include host/oshrun/local.mk
include host/profile/local.mk
include host/report/local.mk
include host/seed/local.mk
endif
