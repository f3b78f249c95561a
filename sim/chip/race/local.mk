# --race on the exact map.
chip_sources += \
	sim/chip/race/openshmem.c sim/chip/race/openshmem.h \
	sim/chip/race/race.c sim/chip/race.h \
	sim/chip/race/report.c sim/chip/race/report.h \
	$(sim_order_sources) $(race_detector_sources)
