/* How much of the machine this process may use. */
#ifndef SIM_UTIL_CPUS_H
#define SIM_UTIL_CPUS_H

#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The CPUs in its affinity mask; at least 1. */
uint32_t sim_cpus_allowed(void);

/* The whole CPUs that its cgroups' tightest quota pays for, at least 1; UINT32_MAX if none. */
uint32_t sim_cpus_quota(void);

/*
 * Asks for time slices of 100 us for this thread; Linux grants that from 6.12. It then preempts
 * other threads as it wakes, and a yield gives away 100 us of its share and not milliseconds.
 */
void sim_cpus_shorten_slice(void);

/*
 * Not sched_yield, which a seed replaces to pass the run token on. It is inline because every
 * return after a context switch is mispredicted.
 */
static inline void sim_cpus_yield(void)
{
#ifdef __x86_64__
    long call = SYS_sched_yield;
    __asm__ volatile("syscall" : "+a"(call) : : "rcx", "r11", "memory");
#else
    syscall(SYS_sched_yield);
#endif
}

#endif
