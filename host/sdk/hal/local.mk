# e-hal and e-loader, in the SDK tree. Both are one library, under each name by which the eSDK's
# build lines ask for it. The SDK's compilers link it statically; the shared form is for dlopen and
# for any other compiler.
hal_tree = lib/epimesh/esdk/tools/host
hal_names = e-hal e-loader
hal_headers = e-hal.h e-hal-regs.h e-hal-types.h e-loader.h epiphany-hal-api-local.h
hal_aliases = epiphany-hal.h epiphany-hal-api.h epiphany-hal-data.h epiphany-hal-data-local.h \
    epiphany-shm-manager.h e_loader.h

hal_sources = $(host_util_sources) $(host_control_sources) \
    $(sim_shared_sources) $(sim_order_sources) \
    $(sim_token_sources) $(sim_token_native_sources) $(sim_in_process_sources) \
    host/sdk/hal/buffer.c \
    host/sdk/hal/catch_up.c host/sdk/hal/catch_up.h \
    host/sdk/hal/control.c \
    host/sdk/hal/copy.c \
    host/sdk/hal/debugger.c \
    host/sdk/hal/devices.c \
    host/sdk/hal/early_writes.c \
    host/sdk/hal/framebuffer.c host/sdk/hal/framebuffer.h \
    host/sdk/hal/group.c \
    host/sdk/hal/hal.h \
    host/sdk/hal/hdf.c \
    host/sdk/hal/link.c \
    host/sdk/hal/literal.c \
    host/sdk/hal/loader.c \
    host/sdk/hal/log.c \
    host/sdk/hal/lower.c \
    host/sdk/hal/order.c host/sdk/hal/order.h \
    host/sdk/hal/platform.c \
    host/sdk/hal/polling.c \
    host/sdk/hal/regions.c \
    host/sdk/hal/seed.c host/sdk/hal/seed.h \
    host/sdk/hal/sleep.c \
    host/sdk/hal/stop.c \
    host/sdk/hal/transfer.c
hal_cppflags = -iquote $(srcdir)/sim/chip/elib/include
hal_cflags = $(AM_CFLAGS) $(hal_cppflags) -fPIC -fvisibility=hidden -fno-lto
hal_libraries = -lpthread -ldl -lrt
hal_width =

# These compile the sources for each width.
EXTRA_LIBRARIES += host/sdk/hal/libhal.a host/sdk/hal/libhal32.a
host_sdk_hal_libhal_a_SOURCES = $(hal_sources)
host_sdk_hal_libhal_a_CFLAGS = $(hal_cflags)
host_sdk_hal_libhal32_a_SOURCES = $(hal_sources)
host_sdk_hal_libhal32_a_CFLAGS = $(hal_cflags) -m32 -fno-sanitize=all

hal_archives = $(hal_tree)/lib/libepimesh-host.a $(hal_tree)/lib32/libepimesh-host.a
hal_files = $(addprefix $(hal_tree)/include/,$(hal_headers) $(hal_aliases) e_shared.h) \
    $(hal_names:%=$(hal_tree)/lib/lib%.a) $(hal_names:%=$(hal_tree)/lib32/lib%.a)
hal_shared = $(hal_tree)/lib/libe-hal.so $(hal_tree)/lib32/libe-hal.so
hal_links = $(foreach name,$(filter-out e-hal,$(hal_names)), \
    $(patsubst %e-hal.so,%$(name).so=libe-hal.so,$(hal_shared)))

EXTRA_DIST += host/sdk/.lint-flags host/sdk/hal/needed.c $(hal_headers:%=host/sdk/hal/include/%)
CLEANFILES += $(hal_archives) $(hal_shared) host/sdk/hal/lib.o host/sdk/hal/lib32.o
if EXACT
package_files += $(hal_files)
package_links += $(hal_links)
noinst_DATA += $(hal_archives) $(hal_shared)
install_steps += install-hal
uninstall_steps += uninstall-hal
endif

$(hal_headers:%=$(hal_tree)/include/%): $(hal_tree)/include/%: host/sdk/hal/include/%
	$(copy)

$(hal_tree)/include/e_shared.h: sim/chip/elib/include/e_shared.h
	$(copy)

$(hal_aliases:%=$(hal_tree)/include/%):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo '#include "e-loader.h"' >$@

# One object, in which only the API is global: a host program may use any other name for its own.
host/sdk/hal/lib.o: $(host_sdk_hal_libhal_a_OBJECTS)
host/sdk/hal/lib32.o: $(host_sdk_hal_libhal32_a_OBJECTS)
host/sdk/hal/lib32.o $(hal_tree)/lib32/libepimesh-host.a: hal_width = -m32
host/sdk/hal/lib.o host/sdk/hal/lib32.o:
	$(AM_V_CCLD)$(CC) $(hal_width) -r -nostdlib -Wl,--force-group-allocation -o $@.tmp $^ && \
	$(OBJCOPY) --localize-hidden $@.tmp $@ && rm $@.tmp

# $(call hal_archive,ARCHIVE,OBJECT,FLAGS,BINDIR): the library learns here where its daemon is.
hal_archive = $(MKDIR_P) "$$(dirname $1)" && rm -f $1 && \
    echo 'const char hal_daemon_path[] = "$4/epimesh";' | $(CC) $3 -c -xc - -o $1.o && \
    $(AR) crs $1 $2 $1.o && rm $1.o

$(hal_archives): $(hal_tree)/%/libepimesh-host.a: host/sdk/hal/%.o
	$(AM_V_GEN)$(call hal_archive,$@,$<,$(hal_width),$(abs_builddir)/bin)

# $(call hal_share,PREFIX,FOLDER,FLAGS): its name is its whole path, so that a host needs no run path.
hal_share = rm -f '$1$2/libe-hal.so' && $(CC) $3 $(LDFLAGS) -shared -o '$1$2/libe-hal.so' \
    $(AM_CPPFLAGS) -fPIC $(srcdir)/host/sdk/hal/needed.c \
    -Xlinker -soname -Xlinker '$(if $(filter /%,$(firstword $2)),,$(abs_builddir)/)$2/libe-hal.so' \
    -Wl,--whole-archive '$1$2/libepimesh-host.a' -Wl,--no-whole-archive $(hal_libraries)

$(hal_shared): %/libe-hal.so: %/libepimesh-host.a host/sdk/hal/needed.c Makefile
	$(AM_V_CCLD)$(call hal_share,,$*,$(if $(filter %32,$*),-m32,$(SANITIZERS)))

# The linker tries .so first, and passes over one of the wrong width, so lib/ serves both. EXTERN
# lets the library stand anywhere on the command line.
$(hal_names:%=$(hal_tree)/lib/lib%.a) $(hal_names:%=$(hal_tree)/lib32/lib%.a):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && echo 'EXTERN(e_init) INPUT(../lib32/libepimesh-host.a)' >$@

hal_installed = $(DESTDIR)$(libdir)/$(hal_tree:lib/%=%)

install-hal: host/sdk/hal/lib.o host/sdk/hal/lib32.o
	$(call hal_archive,'$(hal_installed)/lib/libepimesh-host.a',host/sdk/hal/lib.o,,$(bindir))
	$(call hal_archive,'$(hal_installed)/lib32/libepimesh-host.a',host/sdk/hal/lib32.o,-m32,$(bindir))
	$(call hal_share,$(DESTDIR),$(libdir)/$(hal_tree:lib/%=%)/lib,$(SANITIZERS))
	$(call hal_share,$(DESTDIR),$(libdir)/$(hal_tree:lib/%=%)/lib32,-m32)

uninstall-hal:
	rm -f $(foreach width,lib lib32,'$(hal_installed)/$(width)/libepimesh-host.a' \
	    '$(hal_installed)/$(width)/libe-hal.so')
