# What the cores and the host program share for --race.
sim_order_sources = \
	sim/segment/order/area.c sim/segment/order/area.h \
	sim/segment/order/clock.c sim/segment/order/clock.h \
	sim/segment/order/shadow.c sim/segment/order/shadow.h \
	sim/segment/order/site.c sim/segment/order/site.h
