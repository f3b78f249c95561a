# --profile in the daemon: reads the cores' ledgers, and writes the three files.
host_libhost_a_SOURCES += \
	host/profile/cost.c host/profile/cost.h \
	host/profile/digest.c \
	host/profile/feature.c \
	host/profile/folder.c host/profile/folder.h \
	host/profile/formats.h \
	host/profile/json.c host/profile/json.h \
	host/profile/lines.c host/profile/lines.h \
	host/profile/page.c \
	host/profile/profile.c host/profile/profile.h \
	host/profile/route.h \
	host/profile/summary.c \
	host/profile/tally.c host/profile/tally.h \
	host/profile/trace.c

# The page is compiled in, as lists of bytes.
page_markup = host/profile/page/report.html
page_scripts = $(addprefix host/profile/page/,common.js mesh.js matrix.js table.js report.js)
page_lists = host/profile/markup.inc host/profile/script.inc
EXTRA_DIST += $(page_markup) $(page_scripts)
BUILT_SOURCES += $(page_lists)
CLEANFILES += $(page_lists)

list_bytes = $(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $^ | sed 's/[0-9][0-9]*/&,/g' >$@

host/profile/markup.inc: $(page_markup)
	$(list_bytes)

host/profile/script.inc: $(page_scripts)
	$(list_bytes)
