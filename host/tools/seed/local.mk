# --seed and --explore.
host_libhost_a_SOURCES += \
    host/tools/seed/explore.c \
    host/tools/seed/output.c host/tools/seed/output.h \
    host/tools/seed/seed.c host/tools/seed/seed.h \
    host/tools/seed/seed_run.c host/tools/seed/seed_run.h
