/*
 * Reporting a finding from a PE. Its places are the sites that its text names, with the functions
 * of report.h; the first is the one at fault. The text gets "epimesh: " before it and a newline
 * after it. Indent further lines by two.
 */
#ifndef SIM_PE_FINDING_H
#define SIM_PE_FINDING_H

#include <stdbool.h>

#include "sim/abi/findings.h"
#include "sim/pe/report.h"

#define SIM_FINDING_FORMAT __attribute__((format(printf, 3, 4), cold))
void sim_finding_at(bool in_call, enum sim_finding finding, const char *format,
                    ...) SIM_FINDING_FORMAT;
_Noreturn void sim_stop_at(bool in_call, enum sim_finding finding, const char *format,
                           ...) SIM_FINDING_FORMAT;

/* Ends the job, or warns and returns, or does nothing: as its level and the user's options say. */
#define sim_finding(finding, ...) sim_finding_at(false, finding, __VA_ARGS__)

/* The same, under a heading that names this PE and the library call that it is in. */
#define sim_call_finding(finding, ...) sim_finding_at(true, finding, __VA_ARGS__)

/* Those two, for a finding that cannot be survived. */
#define sim_stop(finding, ...) sim_stop_at(false, finding, __VA_ARGS__)
#define sim_refuse(finding, ...) sim_stop_at(true, finding, __VA_ARGS__)

/* The commonest case. */
#define sim_misuse(...) sim_refuse(SIM_FINDING_ARGUMENT, __VA_ARGS__)

/* sim_finding's first half, for a caller that must release a lock before it calls sim_stop. */
bool sim_finding_stops(enum sim_finding finding, const char *text);

/* For skipping a check that is off. SIM_LEVEL_WARN means that the program may go on after it. */
enum sim_level sim_finding_level(enum sim_finding finding);

#endif
