/* gettid came with glibc 2.30. */
#include_next <unistd.h>

#if defined(_GNU_SOURCE) && !defined(gettid)
#include <sys/syscall.h>
#define gettid() ((pid_t)syscall(SYS_gettid))
#endif
