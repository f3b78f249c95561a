/* Ending the job with a diagnostic, which is printed once however many PEs make one. */
#ifndef SIM_REPORT_H
#define SIM_REPORT_H

/* The text gets "epimesh: " before it and a newline after it. */
_Noreturn void sim_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
