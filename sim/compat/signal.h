/* tgkill came with glibc 2.30, and musl has none. */
#include_next <signal.h>

#if defined(_GNU_SOURCE) && !defined(tgkill)
#include <unistd.h>
#define tgkill(process, thread, number) ((int)syscall(SYS_tgkill, process, thread, number))
#endif

#ifndef __GLIBC__ /* musl's names for a timer's thread */
#undef sigev_notify_thread_id
#define _sigev_un __sev_fields
#define _tid sigev_notify_thread_id
#endif

#ifndef TRAP_HWBKPT
#define TRAP_HWBKPT 4
#endif
