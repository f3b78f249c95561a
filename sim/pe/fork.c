#include "sim/pe/fork.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/pe/call.h"
#include "sim/pe/descriptors.h"
#include "sim/pe/self.h"

/* Taken before the fork: a copy made in the child would see the parent's later stores. */
static SIM_THREAD_LOCAL void *snapshots[SIM_REGIONS];
static SIM_THREAD_LOCAL int segment_fd;

/* Reads only the pages that exist, through the descriptor, which sanitizers do not mind. */
static void *snapshot(const struct sim_region *region)
{
    uint8_t *const copy = mmap(NULL, region->bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    const int fd = segment_fd;
    const off_t begin = (off_t)sim_region_at(region), end = begin + (off_t)region->bytes;
    for (off_t at = begin; copy != MAP_FAILED && at < end;) {
        at = lseek(fd, at, SEEK_DATA);
        if (at < 0 && errno != ENXIO) {
            munmap(copy, region->bytes);
            return MAP_FAILED;
        }
        if (at < 0 || at >= end)
            break;
        const off_t hole = lseek(fd, at, SEEK_HOLE);
        const ssize_t got =
            pread(fd, copy + (at - begin), (size_t)((hole < end ? hole : end) - at), at);
        at += got > 0 ? got : getpagesize();
    }
    return copy;
}

static void before_fork(void)
{
    const int saved = errno;
    segment_fd = sim_self.forked ? -1 : sim_segment_descriptor();
    for (size_t i = 0; i < SIM_REGIONS; i++)
        snapshots[i] =
            sim_self.globals[i].bytes && segment_fd >= 0 ? snapshot(&sim_self.globals[i]) : NULL;
    errno = saved;
}

static void in_parent(void)
{
    for (size_t i = 0; i < SIM_REGIONS; i++)
        if (snapshots[i] && snapshots[i] != MAP_FAILED)
            munmap(snapshots[i], sim_self.globals[i].bytes);
}

static void in_child(void)
{
    if (!sim_self.forked && segment_fd < 0) {
        dprintf(STDERR_FILENO,
                "epimesh: cannot give a forked child its own globals: PE %d has closed descriptor "
                "%d, the mesh's memory, and cannot get it back from an oshrun\n",
                sim_self.pe, sim_self.segment.fd);
        _exit(SIM_EXIT_FAILURE);
    }
    for (size_t i = 0; i < SIM_REGIONS; i++) {
        const struct sim_region region = sim_self.globals[i];
        if (snapshots[i] && (snapshots[i] == MAP_FAILED ||
                             mremap(snapshots[i], region.bytes, region.bytes,
                                    MREMAP_MAYMOVE | MREMAP_FIXED, region.begin) == MAP_FAILED)) {
            dprintf(STDERR_FILENO, "epimesh: cannot give a forked child its own globals\n");
            _exit(SIM_EXIT_FAILURE);
        }
    }
    if (!sim_self.forked && sim_self.segment.header->map == SIM_MAP_WIDE)
        (void)mmap((void *)sim_self.heap.begin, sim_self.heap.bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, segment_fd,
                   (off_t)sim_region_at(&sim_self.heap));
    sim_self_become_child();
}

void sim_fork_install(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}
