# The daemon that saves a host program's frames. e-hal has the device itself.
host_libhost_a_SOURCES += \
    host/control/framebuffer_protocol.h \
    host/tools/framebuffer/pictures.c host/tools/framebuffer/pictures.h \
    host/tools/framebuffer/recorder.c host/tools/framebuffer/recorder.h
host_libhost_a_CPPFLAGS += $(PNG_CFLAGS)
