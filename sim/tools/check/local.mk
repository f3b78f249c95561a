# Misuse checks, crash reports, and the heap as Valgrind and AddressSanitizer see it.
sim_pe_sources += \
	sim/tools/check/agreement.c \
	sim/tools/check/buffers.c \
	sim/tools/check/check.c sim/tools/check/check.h \
	sim/tools/check/collectives.c \
	sim/tools/check/crash.c \
	sim/tools/check/disagreement.c \
	sim/tools/check/foreign.c \
	sim/tools/check/handles.c \
	sim/tools/check/memcheck.c \
	sim/tools/check/signature.c sim/tools/check/signature.h \
	sim/tools/check/threads.c \
	sim/tools/check/transfers.c \
	sim/tools/check/work_arrays.c
