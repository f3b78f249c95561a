# Freestanding declarations, which the chip's build includes too.
sim_shared_sources += \
	sim/abi/event.h \
	sim/abi/exit_status.h \
	sim/abi/findings.h \
	sim/abi/journal.h \
	sim/abi/limits.h \
	sim/abi/markup.h \
	sim/abi/stack.h \
	sim/abi/user_lock.h
