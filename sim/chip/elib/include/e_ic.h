/* Interrupts. A lower number has the higher priority. All but SYNC are masked at first. */
#ifndef EPIMESH_E_IC_H
#define EPIMESH_E_IC_H

#include "e_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*e_irqhandler_t)(void);
typedef void (*sighandler_t)(int);

typedef enum {
    E_SYNC,
    E_SW_EXCEPTION,
    E_MEM_FAULT,
    E_TIMER0_INT,
    E_TIMER1_INT,
    E_MESSAGE_INT,
    E_DMA0_INT,
    E_DMA1_INT,
    E_USER_INT = 9
} e_irq_type_t;

/* The handler may be of either type. */
void e_irq_attach(e_irq_type_t irq, e_irqhandler_t handler);
#define e_irq_attach(irq, handler) e_irq_attach((irq), (e_irqhandler_t)(handler))

void e_irq_set(unsigned row, unsigned col, e_irq_type_t irq);
void e_irq_clear(unsigned row, unsigned col, e_irq_type_t irq);

/* E_TRUE blocks. */
void e_irq_mask(e_irq_type_t irq, e_bool_t state);
void e_irq_global_mask(e_bool_t state);

#ifdef __cplusplus
}
#endif

#endif
