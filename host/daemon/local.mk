# The daemon: a mesh, its cores and their jobs.
host_libhost_a_SOURCES += \
    host/daemon/cause.c \
    host/daemon/chip.c \
    host/daemon/console.c host/daemon/console.h \
    host/daemon/core.c \
    host/daemon/descriptors.c host/daemon/descriptors.h \
    host/daemon/hooks.c host/daemon/hooks.h \
    host/daemon/job.c host/daemon/job.h \
    host/daemon/mesh.c host/daemon/mesh.h \
    host/daemon/prompt.c \
    host/daemon/reaper.c host/daemon/reaper.h \
    host/daemon/relay.c host/daemon/relay.h \
    host/daemon/release.c \
    host/daemon/request.c host/daemon/request.h \
    host/daemon/sink.c host/daemon/sink.h \
    host/daemon/spawn.c host/daemon/spawn.h \
    host/daemon/timeout.c
