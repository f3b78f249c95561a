# --profile in a PE. The daemon reads the counters when the job has ended.
sim_pe_sources += \
	sim/tools/profile/count.c sim/tools/profile/count.h \
	sim/tools/profile/profile.c \
	sim/tools/profile/sites.c
