# --seed in a PE.
sim_pe_sources += \
	sim/tools/schedule/delivery.c sim/tools/schedule/delivery.h \
	sim/tools/schedule/pending.c sim/tools/schedule/pending.h \
	sim/tools/schedule/schedule.c
sim_wide_sources += sim/tools/schedule/sleep.c

include sim/token/local.mk
