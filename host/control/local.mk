# The control socket. The first list is a client's, and needs no libuv.
host_client_sources = \
    host/control/address.c host/control/address.h \
    host/control/client.c host/control/client.h \
    host/control/message.c host/control/message.h
host_libhost_a_SOURCES += $(host_client_sources) \
    host/control/commands.c \
    host/control/server.c host/control/server.h
