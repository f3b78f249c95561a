#include "sim/pe/core_file.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sim/pe/self.h"
#include "sim/segment/launch.h"
#include "sim/util/atomic.h"
#include "sim/util/proc.h"
#include "sim/util/size.h"
#include "sim/util/valgrind.h"

enum {
    COVER_STEP_BYTES = 1 << 20,
    MOST_COVERED_BYTES = 64 << 20, /* a larger block may well be mostly untouched */
    MOST_PIECES = 4096,            /* each is a mapping, and a process may have only so many */
    NAP_NS = 10 * 1000 * 1000,
};

static uint32_t is_asked_to_quit;

bool sim_core_file_is_wanted(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_CORE, &limit) == 0 && limit.rlim_cur > 0 && !valgrind_is_running() &&
           !sim_proc_status(SIM_PROC_SELF).tracer;
}

/* In the exact map a core's own memory is small, and always included. */
static bool is_sparse(void)
{
    return sim_self.segment.header && sim_self.segment.header->map == SIM_MAP_WIDE;
}

void sim_core_file_cover(uintptr_t end)
{
    static size_t covered;
    const size_t wanted = size_min(size_round_up(end - sim_self.heap.begin, COVER_STEP_BYTES),
                                   size_min(MOST_COVERED_BYTES, sim_self.heap.bytes));
    if (wanted <= covered || !is_sparse())
        return;
    const int saved = errno;
    covered = wanted;
    madvise((void *)sim_self.heap.begin, covered, MADV_DODUMP);
    errno = saved;
}

/* gdb shows what is left out as zeros, which a hole holds, only if no file was mapped there. */
static void leave_out_hole(uintptr_t begin, size_t bytes)
{
    (void)mmap((void *)begin, bytes, PROT_READ | PROT_WRITE,
               MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    madvise((void *)begin, bytes, MADV_DONTDUMP);
}

static void include_used_pages(int segment, const struct sim_region *region)
{
    const off_t begin = (off_t)sim_region_at(region);
    const off_t end = begin + (off_t)region->bytes;
    if (region->bytes == 0 || (lseek(segment, begin, SEEK_DATA) < 0 && errno != ENXIO))
        return;
    madvise((void *)region->begin, region->bytes, MADV_DODUMP);
    off_t hole = begin;
    for (int piece = 1; hole >= 0 && hole < end && piece <= MOST_PIECES; piece++) {
        off_t data = lseek(segment, hole, SEEK_DATA);
        if (data < 0 || data > end)
            data = end;
        leave_out_hole(region->begin + (uintptr_t)(hole - begin), (size_t)(data - hole));
        hole = lseek(segment, data, SEEK_HOLE);
    }
}

static sigset_t set_of(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

static void note_quit(int number)
{
    (void)number;
    sim_store(&is_asked_to_quit, 1);
}

void sim_core_file_hold_quit(void)
{
    const sigset_t quit = set_of(SIM_QUIT_SIGNAL);
    pthread_sigmask(SIG_BLOCK, &quit, NULL);
    sigaction(SIM_QUIT_SIGNAL, &(struct sigaction){.sa_handler = note_quit, .sa_flags = SA_RESTART},
              NULL);
}

void sim_core_file_await_quit(void)
{
    const sigset_t quit = set_of(SIM_QUIT_SIGNAL);
    while (sigtimedwait(&quit, NULL, &(struct timespec){.tv_nsec = NAP_NS}) < 0 &&
           !sim_load(&is_asked_to_quit))
        continue;
}

void sim_core_file_die(int number)
{
    const uint32_t cause = sim_self.forked ? 0 : sim_load(&sim_self.cores[0].cause);
    const int segment = is_sparse() && !sim_self.forked ? sim_segment_descriptor() : -1;
    if (cause != 0 && cause != sim_self.slot + 1) {
        prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
    } else if (segment >= 0) {
        include_used_pages(segment, &sim_self.heap);
        for (size_t i = 0; i < SIM_REGIONS; i++)
            include_used_pages(segment, &sim_self.globals[i]);
    }
    const sigset_t fatal = set_of(number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &fatal, NULL);
    raise(number);
}
