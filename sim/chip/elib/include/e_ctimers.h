/* A core's two timers. They count down to 0, at 600 MHz of the native clock. */
#ifndef EPIMESH_E_CTIMERS_H
#define EPIMESH_E_CTIMERS_H

#include "e_native.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    E_CTIMER_0,
    E_CTIMER_1
} e_ctimer_id_t;

/* Only the first three exist natively; with any other, a timer stands still, after a warning. */
typedef enum {
    E_CTIMER_OFF = 0x0,
    E_CTIMER_CLK = 0x1,
    E_CTIMER_IDLE = 0x2,
    E_CTIMER_IALU_INST = 0x4,
    E_CTIMER_FPU_INST = 0x5,
    E_CTIMER_DUAL_INST = 0x6,
    E_CTIMER_E1_STALLS = 0x7,
    E_CTIMER_RA_STALLS = 0x8,
    E_CTIMER_EXT_FETCH_STALLS = 0xc,
    E_CTIMER_EXT_LOAD_STALLS = 0xd
} e_ctimer_config_t;

#define E_CTIMER_MAX (~0)

/* Each returns the timer's value. */
unsigned e_ctimer_get(e_ctimer_id_t timer);
unsigned e_ctimer_set(e_ctimer_id_t timer, unsigned int val);
unsigned e_ctimer_start(e_ctimer_id_t timer, e_ctimer_config_t config);
unsigned e_ctimer_stop(e_ctimer_id_t timer);

void e_wait(e_ctimer_id_t timer, unsigned int clicks);

#ifdef __cplusplus
}
#endif

#endif
