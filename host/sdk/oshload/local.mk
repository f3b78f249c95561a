# The real board's loader is built on the board, so what is installed is its source.
oshload_dir = lib/epimesh/oshload

EXTRA_DIST += host/sdk/oshload/.lint-flags host/sdk/oshload/Makefile.oshload host/sdk/oshload/oshload.c
package_files += $(addprefix $(oshload_dir)/,Makefile mailbox.h oshload.c)

$(oshload_dir)/Makefile: host/sdk/oshload/Makefile.oshload
	$(copy)
$(oshload_dir)/mailbox.h: libshmem/port/epiphany/mailbox.h
	$(copy)
$(oshload_dir)/oshload.c: host/sdk/oshload/oshload.c
	$(copy)
