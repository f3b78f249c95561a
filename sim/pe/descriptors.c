#include "sim/pe/descriptors.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/pe/self.h"
#include "sim/util/proc.h"
#include "sim/util/string.h"

enum {
    OUT_OF_THE_WAY = 200 /* a program that has closed everything expects the low numbers back */
};

static struct sim_descriptor segment = {.fd = -1};

static struct sim_string path_of(pid_t pid, int fd)
{
    return pid == SIM_PROC_SELF ? sim_format("/proc/self/fd/%d", fd)
                                : sim_format("/proc/%d/fd/%d", (int)pid, fd);
}

int sim_descriptor_reopen(pid_t pid, int fd, int flags)
{
    return sim_descriptor_lift(open(path_of(pid, fd).text, flags | O_CLOEXEC));
}

static bool is_its_file(const struct sim_descriptor *descriptor, const struct stat *file)
{
    return file->st_dev == descriptor->device && file->st_ino == descriptor->inode;
}

bool sim_descriptor_is_intact(const struct sim_descriptor *descriptor)
{
    struct stat file;
    return fstat(descriptor->fd, &file) == 0 && is_its_file(descriptor, &file);
}

/* Not so in another pid namespace, or with no /proc. */
static bool daemon_has(const struct sim_descriptor *descriptor)
{
    struct stat file;
    return stat(path_of(sim_self.daemon_pid, descriptor->daemons_fd).text, &file) == 0 &&
           is_its_file(descriptor, &file);
}

void sim_descriptors_start(int daemons_segment)
{
    struct stat file = {0};
    fstat(sim_self.segment.fd, &file);
    segment = (struct sim_descriptor){sim_self.segment.fd, daemons_segment, O_RDWR, file.st_dev,
                                      file.st_ino};
}

struct sim_descriptor sim_descriptor_of_pipe(int number, int flags)
{
    /* If the daemon is out of sight, a pipe that has the right number will have to do. */
    struct stat file;
    const bool found =
        (daemon_has(&segment) ? stat(path_of(sim_self.daemon_pid, number).text, &file)
                              : fstat(number, &file)) == 0;
    if (!found || !S_ISFIFO(file.st_mode))
        return (struct sim_descriptor){.fd = -1, .daemons_fd = -1};
    return (struct sim_descriptor){number, number, flags, file.st_dev, file.st_ino};
}

int sim_descriptor_get(struct sim_descriptor *descriptor)
{
    if (sim_descriptor_is_intact(descriptor))
        return descriptor->fd;
    if (!daemon_has(descriptor))
        return -1;
    const int low =
        sim_descriptor_reopen(sim_self.daemon_pid, descriptor->daemons_fd, descriptor->flags);
    const int high = fcntl(low, F_DUPFD_CLOEXEC, OUT_OF_THE_WAY);
    if (high >= 0)
        close(low);
    return descriptor->fd = high >= 0 ? high : low;
}

int sim_segment_descriptor(void)
{
    return sim_descriptor_get(&segment);
}
