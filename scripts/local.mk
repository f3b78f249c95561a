# What a developer runs. Some are installed as well, so that a user can build the cross compiler.
EXTRA_DIST += scripts/build scripts/check scripts/lint scripts/packages scripts/run scripts/setup \
	scripts/toolchain scripts/tree.sh

if !FOR_CHIP
package_files += lib/epimesh/packages lib/epimesh/setup lib/epimesh/toolchain
endif

lib/epimesh/packages lib/epimesh/setup lib/epimesh/toolchain: lib/epimesh/%: scripts/%
	$(copy)
