# A PE's life: attaching, forking, exiting and reporting.
sim_pe_sources += \
	sim/pe/attach.c \
	sim/pe/call.h \
	sim/pe/count.c sim/pe/count.h sim/pe/count_sites.c \
	sim/pe/debug.c sim/pe/debug.h \
	sim/pe/exit.c sim/pe/exit.h \
	sim/pe/fork.c sim/pe/fork.h \
	sim/pe/hooks.c sim/pe/hooks.h \
	sim/pe/report.c sim/pe/report.h \
	sim/pe/self.c sim/pe/self.h \
	sim/pe/singleton.c sim/pe/singleton.h
AM_CPPFLAGS += -DSIM_TOOLS_DIRECTORY='"$(pkglibdir)"'
