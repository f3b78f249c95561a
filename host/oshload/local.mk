# The real board's loader is built on the board, so what is installed is its source.
oshload_dir = lib/epimesh/oshload

EXTRA_DIST += host/oshload/.lint-flags host/oshload/Makefile.oshload host/oshload/oshload.c
package_files += $(addprefix $(oshload_dir)/,Makefile mailbox.h oshload.c)

$(oshload_dir)/Makefile: host/oshload/Makefile.oshload
	$(hal_copy)
$(oshload_dir)/mailbox.h: libshmem/port/epiphany/mailbox.h
	$(hal_copy)
$(oshload_dir)/oshload.c: host/oshload/oshload.c
	$(hal_copy)
