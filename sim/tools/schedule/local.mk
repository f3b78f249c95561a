# --seed in a PE.
sim_pe_sources += \
	sim/tools/schedule/pending.c sim/tools/schedule/pending.h \
	sim/tools/schedule/run_token.c sim/tools/schedule/run_token.h \
	sim/tools/schedule/schedule.c \
	sim/tools/schedule/watchdog.c sim/tools/schedule/watchdog.h
