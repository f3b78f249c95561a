# The control socket's messages and clients. They need no libuv, so e-hal links them too.
host_control_sources = \
    host/control/address.c host/control/address.h \
    host/control/board_client.c host/control/board_client.h \
    host/control/board_protocol.h \
    host/control/client.c host/control/client.h \
    host/control/message.c host/control/message.h
host_libhost_a_SOURCES += $(host_control_sources)
