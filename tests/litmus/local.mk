EXTRA_DIST += \
	tests/litmus/buffer_read_early.c \
	tests/litmus/buffer_reused.c \
	tests/litmus/lost_update.c \
	tests/litmus/no_fence.c \
	tests/litmus/no_quiet.c \
	tests/litmus/sync_for_barrier.c \
	tests/litmus/wrong_context.c \
	tests/litmus/litmus.h
