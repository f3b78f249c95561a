# A part of COPRTHR-2. Its host library is within e-hal's.
hal_names += coprthr coprthrcc
hal_sources += $(heap_arena_sources) \
    host/sdk/coprthr/device.c host/sdk/coprthr/device.h \
    host/sdk/coprthr/launch.h \
    host/sdk/coprthr/program.c \
    host/sdk/coprthr/threads.c

# Hosts and cores both have these.
coprthr_folders = $(hal_tree)/include $(chip_dir)/include
coprthr_headers = $(coprthr_folders:=/coprthr.h)
coprthr_aliases = $(foreach part,cc mpi thread,$(coprthr_folders:=/coprthr_$(part).h))
coprthr_tools = $(hal_tree)/bin/coprcc $(hal_tree)/bin/coprsh
coprthr_main = $(hal_tree)/lib32/coprthr-main.o

EXTRA_DIST += host/sdk/coprthr/coprcc host/sdk/coprthr/coprsh host/sdk/coprthr/kernel.c \
    host/sdk/coprthr/include/coprthr.h host/sdk/coprthr/include/host_stdio.h
if EXACT
package_files += $(coprthr_headers) $(coprthr_aliases) $(chip_dir)/include/host_stdio.h \
    $(coprthr_tools) $(coprthr_main)
endif

$(coprthr_headers): host/sdk/coprthr/include/coprthr.h
	$(copy)
$(chip_dir)/include/host_stdio.h: host/sdk/coprthr/include/host_stdio.h
	$(copy)
$(coprthr_tools): $(hal_tree)/bin/%: host/sdk/coprthr/% $(constants)
	$(copy_with_constants)
$(coprthr_aliases):
	$(AM_V_at)$(MKDIR_P) $(@D) && echo '#include "coprthr.h"' >$@
$(coprthr_main): host/sdk/coprthr/kernel.c host/sdk/coprthr/launch.h sim/segment/segment.h
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(AM_CPPFLAGS) $(CPPFLAGS) $(m32_cflags) $(CFLAGS) -fno-pie \
	    -fno-lto -c $< -o $@
