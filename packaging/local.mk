# What other build systems read, bash's completion, the Debian package, the GitHub Action, and the
# guard on another library's commands.
descriptions = pkgconfig/epimesh.pc cmake/Epimesh/EpimeshConfig.cmake \
	cmake/Epimesh/EpimeshConfigVersion.cmake

EXTRA_DIST += packaging/epimesh.pc.in packaging/EpimeshConfig.cmake.in \
	packaging/EpimeshConfigVersion.cmake.in packaging/completion.bash action.yml packaging/action \
	$(addprefix debian/,changelog control copyright publish-names rules source/format)

if !FOR_CHIP
install_steps += install-descriptions install-completion
uninstall_steps += uninstall-descriptions uninstall-completion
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

completiondir = $(datadir)/bash-completion/completions
completed_commands = $$(printf '%s\n' $(wrappers) $(notdir $(bin_PROGRAMS)) | sed '$(transform)')

install-completion:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	for name in $(completed_commands); do \
	    $(INSTALL_DATA) $(srcdir)/packaging/completion.bash '$(DESTDIR)$(completiondir)'/$$name || exit; \
	done

uninstall-completion:
	for name in $(completed_commands); do rm -f '$(DESTDIR)$(completiondir)'/$$name; done

# Other packages share these folders and their parents, so uninstall removes only those that
# install made. A list says which they were.
shared_folders = '$(bindir)' '$(includedir)/mpp' '$(libdir)/pkgconfig' '$(libdir)/cmake' \
	'$(mandir)/man1' '$(completiondir)'
new_folders = $(DESTDIR)$(pkglibdir)/new-folders

note-new-folders:
	new=$$(for folder in $(shared_folders); do \
	    while test -n "$$folder" && test ! -d '$(DESTDIR)'"$$folder"; do \
	        echo "$$folder" && folder=$${folder%/*}; \
	    done; \
	done) && $(MKDIR_P) '$(DESTDIR)$(pkglibdir)' && echo "$$new" | sed '/^$$/d' >>'$(new_folders)'

uninstall-hook:
	new=$$(LC_ALL=C sort -ru '$(new_folders)' 2>/dev/null); rm -f '$(new_folders)'; \
	for own in '$(DESTDIR)$(pkglibdir)' '$(DESTDIR)$(libdir)/cmake/Epimesh'; do \
	    test ! -d "$$own" || find "$$own" -type d -empty -delete; \
	done; \
	echo "$$new" | while read -r folder; do \
	    test -z "$$folder" || rmdir '$(DESTDIR)'"$$folder" 2>/dev/null || true; \
	done

# Named through variables, so that Automake does not take these for rules that replace its own.
whole_install = install-am
$(whole_install): note-new-folders
command_installs = install-binPROGRAMS install-wrappers
$(command_installs): refuse-to-take-over

refuse-to-take-over:
	@for name in $(wrappers) oshrun; do \
	    file='$(DESTDIR)$(bindir)'/$$(echo $$name | sed '$(transform)'); \
	    test ! -e "$$file" || grep -qi epimesh "$$file" || { \
	        echo "$$file belongs to another OpenSHMEM library. Configure with another --prefix," \
	            "or with --program-transform-name='s/^osh/epimesh-osh/'." >&2; exit 1; }; \
	done

deb: distdir
	cd $(distdir) && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage --build=binary --no-sign
	rm -rf $(distdir)

CLEANFILES += epimesh_*.deb epimesh-dbgsym_*deb epimesh_*.buildinfo epimesh_*.changes
phony_targets += note-new-folders refuse-to-take-over deb
