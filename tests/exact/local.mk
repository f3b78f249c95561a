shell_tests += tests/exact/hooks.test tests/exact/race.test tests/exact/sections.test tests/exact/toolchain.test
shell_tests += tests/exact/api.test tests/exact/assembly.test \
	tests/exact/elib.test tests/exact/esdk.test tests/exact/map.test \
	tests/exact/openshmem.test tests/exact/reports.test tests/exact/sram.test tests/exact/tools.test
EXTRA_DIST += $(addprefix tests/exact/,.lint-flags assembly.c by_hand.S common.sh core.h dma.c elib.c interrupts.c map.c \
	hooks.c race.c race_host.c race_mailbox.h race_mixed.c heap_ring.c no_low_pages.c polling.c \
	sram.c system_calls.c watched.c wrong.c)
