# Short time slices for PEs that poll in their own code.
host_libhost_a_SOURCES += \
    host/tools/preempt/activity.c host/tools/preempt/activity.h \
    host/tools/preempt/governor.c host/tools/preempt/governor.h \
    host/tools/preempt/tool.c \
    host/tools/preempt/wakers.c host/tools/preempt/wakers.h
