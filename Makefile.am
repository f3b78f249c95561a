# One non-recursive build. Each folder's local.mk adds to the lists below. The build tree is laid
# out like an installed one: bin/, include/, lib/.

AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(srcdir) -I$(builddir)/include $(COMPAT_CPPFLAGS)
AM_CFLAGS = -std=gnu11 $(WARNINGS) $(SANITIZERS)

bin_PROGRAMS =
bin_SCRIPTS =
check_PROGRAMS =
EXTRA_PROGRAMS =
lib_LIBRARIES =
noinst_LIBRARIES =
noinst_DATA =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE docs
TESTS =

# Extra steps for the standard targets.
install_steps =
uninstall_steps =
clean_steps =
phony_targets =

# Files under lib/epimesh that are built, and installed at the same place under $(libdir).
package_files =
noinst_DATA += $(package_files)
CLEANFILES += $(package_files)
install_steps += install-package-files
uninstall_steps += uninstall-package-files

# Symbolic links among them, as PATH=TARGET.
package_links =
package_link_paths = $(foreach link,$(package_links),$(firstword $(subst =, ,$(link))))
noinst_DATA += $(package_link_paths)
CLEANFILES += $(package_link_paths)

# $(call files_in,FOLDER,PATTERNS): the sources that match.
files_in = $(sort $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/$1/,$2))))

copy = $(AM_V_at)$(MKDIR_P) $(@D) && cp -f $< $@

include sim/local.mk
include libshmem/local.mk
include sim/chip/local.mk
include sim/chip/twin/local.mk
include host/local.mk
include examples/local.mk
include scripts/local.mk
include man/local.mk
include packaging/local.mk
include tests/local.mk

# These use Valgrind's headers if they are there, which may change before configure runs again.
$(filter %valgrind.o,$(lib_libshmem_a_OBJECTS) $(sim_chip_libpe_a_OBJECTS) \
	$(lib_epimesh_chip_libe_lib_a_OBJECTS)): config.status

$(package_link_paths): Makefile
	$(AM_V_at)$(MKDIR_P) $(@D) && ln -sfn $(patsubst $@=%,%,$(filter $@=%,$(package_links))) $@

install-package-files: $(package_files)
	for file in $(package_files:lib/%=%); do \
	    if test -x "lib/$$file"; then mode=755; else mode=644; fi; \
	    $(MKDIR_P) "$(DESTDIR)$(libdir)/$${file%/*}" && \
	    $(INSTALL) -m $$mode "lib/$$file" "$(DESTDIR)$(libdir)/$$file" || exit; \
	done
	for link in $(package_links:lib/%=%); do \
	    path=$${link%=*} && $(MKDIR_P) "$(DESTDIR)$(libdir)/$${path%/*}" && \
	    ln -sfn "$${link#*=}" "$(DESTDIR)$(libdir)/$$path" || exit; \
	done

uninstall-package-files:
	rm -f $(foreach file,$(patsubst lib/%,%,$(package_files) $(package_link_paths)),'$(DESTDIR)$(libdir)/$(file)')

install-data-local: $(install_steps)
uninstall-local: $(uninstall_steps)
clean-local: $(clean_steps)
.PHONY: $(install_steps) $(uninstall_steps) $(clean_steps) $(phony_targets)
