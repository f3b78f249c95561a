# Waiting, and the shared-memory barrier.
sim_pe_sources += \
	sim/sync/barrier.c sim/sync/barrier.h \
	sim/sync/barrier_pool.c \
	sim/sync/polling.c sim/sync/polling.h \
	sim/sync/wait.c sim/sync/wait.h \
	sim/sync/wait_record.c sim/sync/wait_record.h \
	sim/sync/yield.c sim/sync/yield.h
