# A part of COPRTHR-2. Its host library is within e-hal's.
hal_names += coprthr coprthrcc
hal_sources += libshmem/port/arena.c \
    host/coprthr/device.c host/coprthr/device.h \
    host/coprthr/launch.h \
    host/coprthr/program.c \
    host/coprthr/threads.c

# Hosts and cores both have these.
coprthr_folders = $(hal_tree)/include $(chip_dir)/include
coprthr_headers = $(coprthr_folders:=/coprthr.h)
coprthr_aliases = $(foreach part,cc mpi thread,$(coprthr_folders:=/coprthr_$(part).h))
coprthr_tools = $(hal_tree)/bin/coprcc $(hal_tree)/bin/coprsh
coprthr_main = $(hal_tree)/lib32/coprthr-main.o

EXTRA_DIST += host/coprthr/coprcc host/coprthr/coprsh host/coprthr/kernel.c \
    host/coprthr/include/coprthr.h host/coprthr/include/host_stdio.h
if EXACT
package_files += $(coprthr_headers) $(coprthr_aliases) $(chip_dir)/include/host_stdio.h \
    $(coprthr_tools) $(coprthr_main)
endif

$(coprthr_headers): host/coprthr/include/coprthr.h
	$(hal_copy)
$(chip_dir)/include/host_stdio.h: host/coprthr/include/host_stdio.h
	$(hal_copy)
$(coprthr_tools): $(hal_tree)/bin/%: host/coprthr/%
	$(hal_copy)
$(coprthr_aliases):
	$(AM_V_at)$(MKDIR_P) $(@D) && echo '#include "coprthr.h"' >$@
$(coprthr_main): host/coprthr/kernel.c host/coprthr/launch.h sim/segment.h
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(AM_CPPFLAGS) $(CPPFLAGS) $(m32_cflags) $(CFLAGS) -fno-pie \
	    -fno-lto -c $< -o $@
