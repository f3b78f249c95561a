/* A core's side of being debugged. */
#ifndef SIM_PE_DEBUG_H
#define SIM_PE_DEBUG_H

/* Gives the verdict on the report in the core's desk. A debugger can then stop the culprit. */
void sim_debug_hand_in_report(int status);

/* Does nothing: the mesh's gdb commands have a breakpoint here. */
void sim_debug_reported(void);

#endif
