/* When a PE's pending operations take effect: at steps, between which other actors may run. */
#ifndef SIM_TOOLS_SCHEDULE_DELIVERY_H
#define SIM_TOOLS_SCHEDULE_DELIVERY_H

#include "sim/token/run_token.h"
#include "sim/tools/schedule/pending.h"

/* What a core of the chip adds to a PE: see sim/chip/seed. Each is null in the wide map. */
struct sim_schedule_core {
    void (*settle)(void);       /* the program has called the library */
    uint64_t (*deadline)(void); /* the cycle at which a timer or a DMA next ends, or 0 */
    void (*finish)(void);       /* the program has ended */
};

extern struct sim_schedule_core sim_schedule_core;

/* These are for the holder of the run token, in the library. */

/* Delivers up to the next step. False if nothing matches the filter. */
bool sim_delivery_some(struct sim_pending_filter filter);
void sim_delivery_complete(struct sim_pending_filter filter);

/* A step that touches this PE, or if there is none such, only the caller. It may deliver first. */
void sim_delivery_step(int pe, enum sim_step step);

/* Lets others run until a wait's condition may have changed. */
void sim_delivery_block(struct sim_eventcount *eventcount);

#endif
