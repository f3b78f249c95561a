# A board: the daemon behind e-hal and `epimesh daemon`.
host_libhost_a_SOURCES += \
    host/board/board.c host/board/board.h \
    host/board/control.c \
    host/board/group.c host/board/group.h \
    host/board/group_exit.c \
    host/board/literal.c \
    host/board/load.c \
    host/board/race.c \
    host/board/remote_job.c \
    host/board/serve.c \
    host/board/session.c
