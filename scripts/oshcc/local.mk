# The compiler wrappers. A mode is a file here, NAME.sh, listed in oshcc_modes; see oshcc.in.
oshcc_modes = scripts/oshcc/hardware.sh
oshcc_modes += scripts/oshcc/race.sh

wrappers = oshcc oshc++ $(fortran_wrapper)
built_modes = $(oshcc_modes:scripts/%=lib/epimesh/%)
oshccdir = $(pkglibdir)/oshcc

# Fills in a script or a description of the library. Paths in them are relative to the file.
FILL_IN = sed -e 's|@VERSION[@]|$(VERSION)|g' -e 's|@SANITIZERS[@]|$(SANITIZERS)|g' \
	-e 's|@CC[@]|$(CC)|g' -e 's|@CXX[@]|$(CXX)|g' -e 's|@FC[@]|$(FC)|g' \
	-e 's|@OSHFORT_FLAGS[@]|$(OSHFORT_FLAGS)|g'
RELATIVE = realpath -ms --relative-to

EXTRA_DIST += scripts/oshcc/oshcc.in $(oshcc_modes)

if !FOR_CHIP
noinst_DATA += $(wrappers:%=bin/%) $(built_modes)
CLEANFILES += $(wrappers:%=bin/%) $(built_modes)
oshcc_DATA = $(oshcc_modes)
install_steps += install-wrappers
uninstall_steps += uninstall-wrappers
endif

$(wrappers:%=bin/%): scripts/oshcc/oshcc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin && \
	$(FILL_IN) -e 's|@bin_to_lib@|../lib|' -e 's|@bin_to_include@|../include|' $< >$@.tmp && \
	chmod +x $@.tmp && mv $@.tmp $@

$(built_modes): lib/epimesh/%: scripts/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp -f $< $@

install-wrappers:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	for name in $(wrappers); do \
	    file='$(DESTDIR)$(bindir)'/$$(echo $$name | sed '$(transform)'); \
	    rm -f "$$file" && \
	    $(FILL_IN) -e "s|@bin_to_lib@|$$($(RELATIVE) '$(bindir)' '$(libdir)')|" \
	        -e "s|@bin_to_include@|$$($(RELATIVE) '$(bindir)' '$(includedir)')|" \
	        $(srcdir)/scripts/oshcc/oshcc.in >"$$file" && chmod 755 "$$file" || exit; \
	done

uninstall-wrappers:
	for name in $(wrappers); do rm -f '$(DESTDIR)$(bindir)'/$$(echo $$name | sed '$(transform)'); done
