/* The programs and lines that accesses come from, and how a report names them. */
#ifndef SIM_SEGMENT_ORDER_SITE_H
#define SIM_SEGMENT_ORDER_SITE_H

#include "sim/abi/findings.h"
#include "sim/segment/order/shadow.h"
#include "sim/util/string.h"

/* Once, after sim_order_open. */
void sim_order_add_program(void);

/* `stack` may be null. It and `routine` must last, as they are told apart by address. */
uint32_t sim_order_site(const void *address, const struct sim_stack *stack, const char *routine);

/* One instruction of one program, on any cores and from any callers. */
bool sim_order_is_same_site(uint32_t first, uint32_t second);

void sim_order_note_spinning(uint32_t site);

/* Whether it is a plain load from a site that is known to spin. */
bool sim_order_is_polling(const struct order_access *access);

/* `polling` or `race`. */
enum sim_finding sim_order_finding(const struct order_access *first,
                                   const struct order_access *second);

/* Whether these two were reported lately. Wording a report takes far longer than finding a race. */
bool sim_order_is_recent(const struct order_access *first, const struct order_access *second);

/* `name` says what an actor is called, and gives its PE's number, or -1. */
typedef struct sim_string order_namer(unsigned actor, int *pe);

/* The whole report, with the markup of sim/pe/report.h. */
void sim_order_describe(char text[SIM_REPORT_BYTES], const struct order_access *first,
                        const struct order_access *second, order_namer *name, const char *cure);

#endif
