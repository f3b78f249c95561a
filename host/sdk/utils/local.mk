# The eSDK's commands that load, read, write and reset a board.
EXTRA_PROGRAMS += host/sdk/utils/e-loader
host_sdk_utils_e_loader_SOURCES = \
    host/sdk/utils/board.c \
    host/sdk/utils/load.c \
    host/sdk/utils/main.c \
    host/sdk/utils/memory.c \
    host/sdk/utils/utils.h
host_sdk_utils_e_loader_CPPFLAGS = $(AM_CPPFLAGS) $(hal_cppflags)
host_sdk_utils_e_loader_LDADD = host/sdk/hal/libhal.a $(hal_libraries)
CLEANFILES += host/sdk/utils/e-loader host/sdk/hal/libhal.a

if EXACT
package_files += $(hal_tree)/bin/e-loader
package_links += $(foreach name,read write reset,$(hal_tree)/bin/e-$(name)=e-loader)
endif

$(hal_tree)/bin/e-loader: host/sdk/utils/e-loader
	$(copy)
