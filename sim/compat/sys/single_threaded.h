/* __libc_single_threaded came with glibc 2.32. It is true only if no second thread was ever made.
 */
#ifndef SIM_COMPAT_SYS_SINGLE_THREADED_H
#define SIM_COMPAT_SYS_SINGLE_THREADED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GLIBC__) && (defined(__x86_64__) || defined(__i386__))
/* Older ones keep its opposite in each thread's control block, after three pointers. */
static inline bool sim_compat_is_single_threaded(void)
{
    int multiple_threads;
#ifdef __x86_64__
    __asm__ volatile("movl %%fs:24, %0" : "=r"(multiple_threads));
#else
    __asm__ volatile("movl %%gs:12, %0" : "=r"(multiple_threads));
#endif
    return !multiple_threads;
}
#else
static inline bool sim_compat_is_single_threaded(void)
{
    return false;
}
#endif

#define __libc_single_threaded sim_compat_is_single_threaded()

#endif
