/*
 * Touching another core's window costs a process about 8 KB of page tables, so 1024 PEs that all
 * talk to one another would need 8 GB. A job has a budget for them; a PE that finds it spent gives
 * its own back, and pays with page faults instead.
 */
#ifndef SIM_MEMORY_PAGE_TABLES_H
#define SIM_MEMORY_PAGE_TABLES_H

#include <stddef.h>

/* The mapping of all windows, which is then kept within the budget if the job could exceed it. */
void sim_page_tables_guard(void *windows, size_t bytes);

/* For a PE that is about to wait. */
void sim_page_tables_review(void);

#endif
