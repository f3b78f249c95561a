/* The reports of --race in a core. They return if the program may go on. */
#ifndef SIM_CHIP_RACE_REPORT_H
#define SIM_CHIP_RACE_REPORT_H

#include "sim/segment/order/shadow.h"

/* The second access is this core's. */
void sim_race_report_actors(const struct order_access *first, const struct order_access *second);
void sim_race_report_dma(const struct order_access *transfer, const struct order_access *second,
                         unsigned channel);

#endif
