# --seed in a core. The daemon starts the rota, and passes the turn on from a PE that has exited.
sim_shared_sources += sim/schedule/rota.c sim/schedule/rota.h
sim_core_sources += \
	sim/schedule/minder.c sim/schedule/minder.h \
	sim/schedule/pending.c sim/schedule/pending.h \
	sim/schedule/schedule.c \
	sim/schedule/turn.c sim/schedule/turn.h
