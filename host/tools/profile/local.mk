# --profile in the daemon: reads the cores' counters, and writes the three files.
host_libhost_a_SOURCES += \
	host/tools/profile/chip_code.c host/tools/profile/chip_code.h \
	host/tools/profile/cost.c host/tools/profile/cost.h \
	host/tools/profile/digest.c \
	host/tools/profile/tool.c \
	host/tools/profile/flow.c host/tools/profile/flow.h \
	host/tools/profile/folder.c host/tools/profile/folder.h \
	host/tools/profile/formats.h \
	host/tools/profile/instructions.c host/tools/profile/instructions.h \
	host/tools/profile/lines.c host/tools/profile/lines.h \
	host/tools/profile/page.c \
	host/tools/profile/profile.c host/tools/profile/profile.h \
	host/tools/profile/route.h \
	host/tools/profile/routines.c host/tools/profile/routines.h \
	host/tools/profile/sram.c \
	host/tools/profile/summary.c \
	host/tools/profile/totals.c host/tools/profile/totals.h \
	host/tools/profile/trace.c

# The page is compiled in, as lists of bytes.
page_markup = host/tools/profile/page/report.html
page_scripts = $(addprefix host/tools/profile/page/,\
	common.js mesh.js matrix.js table.js sram.js instructions.js report.js)
page_lists = host/tools/profile/markup.inc host/tools/profile/script.inc
EXTRA_DIST += $(page_markup) $(page_scripts)
BUILT_SOURCES += $(page_lists)
CLEANFILES += $(page_lists)

list_bytes = $(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $^ | sed 's/[0-9][0-9]*/&,/g' >$@

host/tools/profile/markup.inc: $(page_markup)
	$(list_bytes)

host/tools/profile/script.inc: $(page_scripts)
	$(list_bytes)
