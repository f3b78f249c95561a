# Address maps, globals, heap blocks and page tables.
sim_pe_sources += \
	sim/memory/access.c sim/memory/access.h \
	sim/memory/address.c sim/memory/address.h \
	sim/memory/blocks.c sim/memory/blocks.h \
	sim/memory/globals.c sim/memory/globals.h \
	sim/memory/map.h \
	sim/memory/page_tables.c sim/memory/page_tables.h \
	sim/memory/programs.c sim/memory/programs.h \
	sim/memory/symbols.c sim/memory/symbols.h \
	sim/memory/transfer.h \
	sim/memory/tree.c sim/memory/tree.h \
	sim/memory/variables.c sim/memory/variables.h
sim_wide_sources += sim/memory/heap_growth.c sim/memory/heap_growth.h sim/memory/map_wide.c
