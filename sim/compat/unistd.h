/* gettid came with glibc 2.30, and closefrom with 2.34. */
#include_next <unistd.h>

#if defined(_GNU_SOURCE) && !defined(SIM_COMPAT_UNISTD_H)
#define SIM_COMPAT_UNISTD_H
#include <sys/syscall.h>

#define gettid() ((pid_t)syscall(SYS_gettid))
#define closefrom sim_compat_closefrom

static inline void sim_compat_closefrom(int first)
{
    if (syscall(SYS_close_range, first, ~0U, 0) == 0)
        return;
    for (long fd = first, end = sysconf(_SC_OPEN_MAX); fd < end; fd++)
        close((int)fd);
}
#endif
