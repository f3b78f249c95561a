host_libhost_a_SOURCES += host/tools/table.c

include host/tools/findings/local.mk
include host/tools/framebuffer/local.mk
include host/tools/gdb/local.mk
include host/tools/preempt/local.mk
include host/tools/profile/local.mk
include host/tools/report/local.mk
include host/tools/seed/local.mk
