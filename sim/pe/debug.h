/* A core's side of being debugged. */
#ifndef SIM_PE_DEBUG_H
#define SIM_PE_DEBUG_H

/* Asks for an abort with the report in the control block. A debugger can then stop this PE. */
void sim_debug_submit_report(int status);

/* Does nothing: the mesh's gdb commands have a breakpoint here. */
void sim_debug_reported(void);

#endif
