# What a developer runs. Two are installed as well, so that a user can build the cross compiler.
EXTRA_DIST += scripts/build scripts/check scripts/lint scripts/run scripts/setup scripts/toolchain \
	scripts/tree.sh

if !FOR_CHIP
package_files += lib/epimesh/setup lib/epimesh/toolchain
endif

lib/epimesh/setup lib/epimesh/toolchain: lib/epimesh/%: scripts/%
	$(copy)
