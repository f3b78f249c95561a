/* A program that runs by itself has no daemon, so it runs a tool when it has something to report.
 */
#ifndef SIM_PE_SINGLETON_H
#define SIM_PE_SINGLETON_H

/* Prints a report on standard error, with its markup expanded if the tool can be found. */
void sim_singleton_print(const char *text);

/* Starts, once, a watch that ends this process if it is deadlocked. */
void sim_singleton_watch(void);

#endif
