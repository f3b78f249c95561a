# A board: the daemon behind e-hal and `epimesh daemon`. The first list is a client's.
host_board_client_sources = \
    host/board/context.c host/board/context.h \
    host/board/protocol.h
host_libhost_a_SOURCES += $(host_board_client_sources) \
    host/board/board.c host/board/board.h \
    host/board/control.c \
    host/board/fate.c \
    host/board/group.c host/board/group.h \
    host/board/guest.h \
    host/board/load.c \
    host/board/remote.c \
    host/board/run.c \
    host/board/session.c
