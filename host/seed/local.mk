host_libhost_a_SOURCES += host/seed/seed.c host/seed/seed.h
bin_oshrun_SOURCES += host/seed/explore.c host/seed/trial.c host/seed/trial.h
