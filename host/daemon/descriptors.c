#include "host/daemon/descriptors.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host/util/util.h"
#include "sim/util/proc.h"

enum {
    SPARE = 28,
    MANY = 256,
    FIRST_HIGH_FD = 128,
    UNSHARE = 1 << 1, /* CLOSE_RANGE_UNSHARE, which older headers lack */
};

static struct rlimit users_limit;
static bool limit_raised;
static int highest_inherited = -1; /* stays so unless descriptors are many */

static bool close_from(unsigned first, unsigned flags)
{
    return syscall(SYS_close_range, first, UINT_MAX, flags) == 0;
}

static void note_if_inherited(int fd, void *unused)
{
    (void)unused;
    if (fd > highest_inherited && fcntl(fd, F_GETFD) == 0)
        highest_inherited = fd;
}

bool host_reserve_descriptors(size_t count, char error[SIM_ERROR_BYTES])
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    const size_t needed = count + SPARE + count / MANY * 2; /* the last are the mesh's lifelines */
    if (limit.rlim_max < needed)
        return sim_error(error, "this job needs %zu file descriptors, but ulimit -Hn allows %zu",
                         needed, (size_t)limit.rlim_max);
    if (limit.rlim_cur < limit.rlim_max) {
        users_limit = limit;
        limit.rlim_cur = limit.rlim_max;
        limit_raised = setrlimit(RLIMIT_NOFILE, &limit) == 0;
    }
    if (count >= MANY && close_from(UINT_MAX, 0))
        sim_proc_list(SIM_PROC_SELF, "fd", note_if_inherited, NULL);

    /* Once there are threads, the kernel pauses for milliseconds each time that the table grows. */
    int top = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, (int)(needed + FIRST_HIGH_FD));
    host_close(&top);
    return true;
}

int host_raise_descriptor(int fd)
{
    const int raised = host_descriptors_are_many() ? fcntl(fd, F_DUPFD_CLOEXEC, FIRST_HIGH_FD) : -1;
    if (raised < 0)
        return fd;
    close(fd);
    return raised;
}

bool host_descriptors_are_many(void)
{
    return highest_inherited >= 0;
}

bool host_unshare_descriptors(int highest)
{
    return close_from((unsigned)(highest > highest_inherited ? highest : highest_inherited) + 1,
                      UNSHARE);
}

void host_restore_descriptor_limit(void)
{
    if (limit_raised)
        setrlimit(RLIMIT_NOFILE, &users_limit);
}
