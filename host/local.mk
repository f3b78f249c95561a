# What runs beside the cores. Each folder adds its files to one library, which the commands link.
if !FOR_CHIP
noinst_LIBRARIES += host/libhost.a
host_libhost_a_SOURCES =
host_libhost_a_CPPFLAGS = $(AM_CPPFLAGS) $(UV_CFLAGS) $(DW_CFLAGS)
host_libraries = host/libhost.a host/tools/report/libreport.a sim/libsim.a $(UV_LIBS) $(DW_LIBS) -lpthread

include host/util/local.mk
include host/control/local.mk
include host/daemon/local.mk
include host/board/local.mk
include host/cmd/epimesh/local.mk
include host/cmd/oshcc/local.mk
include host/cmd/oshrun/local.mk
include host/tools/local.mk
include host/sdk/hal/local.mk
include host/sdk/coprthr/local.mk
include host/sdk/esdk/local.mk
include host/sdk/oshload/local.mk
endif
