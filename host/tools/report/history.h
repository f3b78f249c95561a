/* What a job's PEs have done lately, from their journals. */
#ifndef HOST_TOOLS_REPORT_HISTORY_H
#define HOST_TOOLS_REPORT_HISTORY_H

#include "host/tools/report/report.h"
#include "host/tools/report/symbols.h"
#include "sim/abi/journal.h"

/* False if the PE has exited, or may not be read. */
bool report_read_journal(const struct report_job *job, uint32_t pe, struct sim_journal *journal);

/* Reads a name that a journal points to. It is empty unless it is printable. */
void report_read_name(pid_t pid, uint64_t address, char name[SIM_NAME_BYTES]);

/*
 * Prints each PE's last collectives. If the PEs stand still, it adds the calls that some have made
 * less often than others.
 */
void report_history(FILE *out, const struct report_job *job, struct report_symbols *symbols,
                    bool is_still);

#endif
