# Misuse checks, crash reports, and the heap as Valgrind and AddressSanitizer see it.
sim_core_sources += \
	sim/alone.c sim/alone.h \
	sim/check/agreement.c sim/check/buffers.c sim/check/check.c sim/check/check.h \
	sim/check/collectives.c sim/check/crash.c sim/check/crash.h sim/check/disagreement.c \
	sim/check/foreign.c sim/check/handles.c sim/check/memcheck.c sim/check/memcheck.h \
	sim/check/signature.c sim/check/signature.h sim/check/transfers.c \
	sim/check/valgrind.c sim/check/valgrind.h
sim_shared_sources += sim/pe_list.c sim/pe_list.h sim/phrase.c sim/phrase.h
AM_CPPFLAGS += -DSIM_TOOLS_DIRECTORY='"$(pkglibdir)"'
