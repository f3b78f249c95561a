# The compiler wrappers. A mode is a file here, NAME.sh, listed in oshcc_modes; see oshcc.in.
oshcc_modes = chip.sh hardware.sh no-hooks.sh race.sh
oshcc_helpers = chip-library chip-link own-script.awk own.ld strides.awk

wrappers = oshcc oshc++ oshcxx oshCC $(fortran_wrapper)

# Fills in a script or a description of the library. Paths in them are relative to the file.
FILL_IN = sed -e 's|@VERSION[@]|$(VERSION)|g' -e 's|@SANITIZERS[@]|$(SANITIZERS)|g' \
	-e 's|@CC[@]|$(CC)|g' -e 's|@CXX[@]|$(CXX)|g' -e 's|@FC[@]|$(FC)|g' \
	-e 's|@OSHFORT_FLAGS[@]|$(OSHFORT_FLAGS)|g'
RELATIVE = realpath -ms --relative-to

EXTRA_DIST += $(addprefix host/cmd/oshcc/,oshcc.in $(oshcc_modes) $(oshcc_helpers))

noinst_DATA += $(wrappers:%=bin/%)
CLEANFILES += $(wrappers:%=bin/%)
package_files += $(oshcc_modes:%=lib/epimesh/oshcc/%) $(oshcc_helpers:%=lib/epimesh/%)
install_steps += install-wrappers
uninstall_steps += uninstall-wrappers

$(wrappers:%=bin/%): host/cmd/oshcc/oshcc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin && \
	$(FILL_IN) -e 's|@bin_to_lib@|../lib|' -e 's|@bin_to_include@|../include|' $< >$@.tmp && \
	chmod +x $@.tmp && mv $@.tmp $@

$(oshcc_modes:%=lib/epimesh/oshcc/%): lib/epimesh/oshcc/%: host/cmd/oshcc/% $(constants)
	$(copy_with_constants)
$(oshcc_helpers:%=lib/epimesh/%): lib/epimesh/%: host/cmd/oshcc/% $(constants)
	$(copy_with_constants)

install-wrappers:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	for name in $(wrappers); do \
	    file='$(DESTDIR)$(bindir)'/$$(echo $$name | sed '$(transform)'); \
	    rm -f "$$file" && \
	    $(FILL_IN) -e "s|@bin_to_lib@|$$($(RELATIVE) '$(bindir)' '$(libdir)')|" \
	        -e "s|@bin_to_include@|$$($(RELATIVE) '$(bindir)' '$(includedir)')|" \
	        $(srcdir)/host/cmd/oshcc/oshcc.in >"$$file" && chmod 755 "$$file" || exit; \
	done

uninstall-wrappers:
	for name in $(wrappers); do rm -f '$(DESTDIR)$(bindir)'/$$(echo $$name | sed '$(transform)'); done
