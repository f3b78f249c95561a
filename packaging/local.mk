# What other build systems read, the Debian package, and the guard on another library's commands.
descriptions = pkgconfig/epimesh.pc cmake/Epimesh/EpimeshConfig.cmake \
	cmake/Epimesh/EpimeshConfigVersion.cmake

EXTRA_DIST += packaging/epimesh.pc.in packaging/EpimeshConfig.cmake.in \
	packaging/EpimeshConfigVersion.cmake.in packaging/deb

if !FOR_CHIP
install_steps += install-descriptions
uninstall_steps += uninstall-descriptions
endif

install-descriptions:
	for name in $(descriptions); do \
	    file='$(DESTDIR)$(libdir)'/$$name; \
	    $(MKDIR_P) "$${file%/*}" && \
	    $(FILL_IN) -e "s|@lib_to_include@|$$($(RELATIVE) '$(libdir)' '$(includedir)')|" \
	        -e "s|@lib_to_bin@|$$($(RELATIVE) '$(libdir)' '$(bindir)')|" \
	        -e "s|@oshrun@|$$(echo oshrun | sed '$(transform)')|" -e 's|@soname@|$(soname)|' \
	        $(srcdir)/packaging/$${name##*/}.in >"$$file" && chmod 644 "$$file" || exit; \
	done

uninstall-descriptions:
	for name in $(descriptions); do rm -f '$(DESTDIR)$(libdir)'/$$name; done

# Named through a variable, so that Automake does not take this for a rule that replaces its own.
command_installs = install-binPROGRAMS install-wrappers
$(command_installs): refuse-to-take-over

refuse-to-take-over:
	@for name in $(wrappers) oshrun; do \
	    file='$(DESTDIR)$(bindir)'/$$(echo $$name | sed '$(transform)'); \
	    test ! -e "$$file" || grep -qi epimesh "$$file" || { \
	        echo "$$file belongs to another OpenSHMEM library. Configure with another --prefix," \
	            "or with --program-transform-name='s/^osh/epimesh-osh/'." >&2; exit 1; }; \
	done

deb: all
	MAKE='$(MAKE)' $(srcdir)/packaging/deb $(VERSION)

CLEANFILES += epimesh_*.deb
phony_targets += refuse-to-take-over deb
