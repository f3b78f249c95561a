#ifndef TESTS_PROCESS_PLUGIN_H
#define TESTS_PROCESS_PLUGIN_H

/* Returns twice the left-hand neighbour's number, plus one. */
int plugin_rotate(int *cell);

#endif
