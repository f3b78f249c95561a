/* Calls that came after Linux 4.18, and that every architecture numbers alike. They may fail. */
#include_next <sys/syscall.h>

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
