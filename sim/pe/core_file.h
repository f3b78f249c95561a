/*
 * A PE's core file. The mesh's memory is left out of it, as the kernel would write out every hole,
 * but for the parts of the PE's own heap and globals that are in use.
 */
#ifndef SIM_PE_CORE_FILE_H
#define SIM_PE_CORE_FILE_H

#include <stdbool.h>
#include <stdint.h>

/* Whether `ulimit -c` asks for one, and neither a debugger nor Valgrind is there to look instead.
 */
bool sim_core_file_is_wanted(void);

/*
 * The heap now has a block that ends there. This is for a dump that we do not see coming: by gcore,
 * or after another runtime's signal handler. The caller holds the blocks' mutex.
 */
void sim_core_file_cover(uintptr_t end);

/*
 * For a thread that reports, and then is to die of a signal. From the first call the daemon's
 * request to quit ends no thread, and the second waits for it.
 */
void sim_core_file_hold_quit(void);
void sim_core_file_await_quit(void);

/* Dies of the signal. Only the PE that the report is about leaves a file. */
void sim_core_file_die(int number);

#endif
