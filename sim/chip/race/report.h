/* The report of --race in a core. It returns if the program may go on. */
#ifndef SIM_CHIP_RACE_REPORT_H
#define SIM_CHIP_RACE_REPORT_H

#include "sim/segment/order/shadow.h"

/* The second access is this core's, or one of its channels'. */
void sim_race_report_actors(const struct order_access *first, const struct order_access *second);

#endif
