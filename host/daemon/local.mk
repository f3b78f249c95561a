# The daemon: a mesh, its cores, their jobs and the control socket's server.
host_libhost_a_SOURCES += \
    host/daemon/cause.c \
    host/daemon/commands.c \
    host/daemon/console.c host/daemon/console.h \
    host/daemon/core.c \
    host/daemon/core_file.c \
    host/daemon/core_start.c \
    host/daemon/descriptors.c host/daemon/descriptors.h \
    host/daemon/fork_server.c host/daemon/fork_server.h \
    host/daemon/hooks.c host/daemon/hooks.h \
    host/daemon/inheritance.c host/daemon/inheritance.h \
    host/daemon/job.c host/daemon/job.h \
    host/daemon/job_start.c \
    host/daemon/mesh.c host/daemon/mesh.h \
    host/daemon/options.c host/daemon/options.h \
    host/daemon/program.c host/daemon/program.h \
    host/daemon/prompt.c \
    host/daemon/reaper.c host/daemon/reaper.h \
    host/daemon/relay.c host/daemon/relay.h \
    host/daemon/release.c \
    host/daemon/request.c host/daemon/request.h \
    host/daemon/run.c host/daemon/run.h \
    host/daemon/server.c host/daemon/server.h \
    host/daemon/signals.c host/daemon/signals.h \
    host/daemon/sink.c host/daemon/sink.h \
    host/daemon/spawn.c host/daemon/spawn.h \
    host/daemon/stack.c host/daemon/stack.h \
    host/daemon/timeout.c
