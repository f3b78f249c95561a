# Taking turns under --seed, for a PE and a host program alike.
sim_token_sources = \
	sim/token/run_token.c sim/token/run_token.h \
	sim/token/signals.c sim/token/signals.h \
	sim/token/thread.c sim/token/thread.h \
	sim/token/watchdog.c sim/token/watchdog.h
# For native code, which may have threads and may poll in any way. A core of the chip has hooks.
sim_token_native_sources = \
	sim/token/libc.c \
	sim/token/loop.c sim/token/loop.h \
	sim/token/poll_points.c sim/token/poll_points.h

sim_pe_sources += $(sim_token_sources)
sim_wide_sources += $(sim_token_native_sources)
