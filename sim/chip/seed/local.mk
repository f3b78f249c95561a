# --seed on a core of the exact map.
chip_sources += \
	sim/chip/seed/seed.c sim/chip/seed/seed.h \
	sim/chip/seed/stores.c sim/chip/seed/stores.h
