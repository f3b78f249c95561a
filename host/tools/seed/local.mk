# --seed and --explore.
host_libhost_a_SOURCES += host/tools/seed/seed.c host/tools/seed/seed.h
bin_oshrun_SOURCES += host/tools/seed/explore.c host/tools/seed/trial.c host/tools/seed/trial.h
