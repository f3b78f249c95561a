#include "host/tools/preempt/activity.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

#include "host/util/util.h"
#include "sim/segment/eventcount.h"
#include "sim/segment/grid.h"
#include "sim/util/atomic.h"
#include "sim/util/clock.h"
#include "sim/util/size.h"

enum {
    COUNTED_WRITES = 256, /* to each PE between two looks; these take a slower path */
    WORDS = SIM_EXPOSED_BYTES / sizeof(uint64_t),
    RUNNING_TOTAL_STREAK = 3,
};

struct copy {
    uint64_t words[WORDS];
    uint8_t streaks[WORDS]; /* of looks at which each had changed */
};

/* One of the job's exposed ranges, in every window. */
struct exposure {
    uint64_t offset;
    struct copy *copies; /* by PE; null while it is not in use */
    bool is_running_total[WORDS];
};

struct host_activity {
    const struct sim_segment *segment;
    struct sim_workgroup group;
    struct sim_header header; /* as settled when `windows` was mapped */
    const uint8_t *windows;
    size_t windows_bytes;
    struct exposure exposures[SIM_EXPOSED_RANGES];
    bool is_counting;
    struct {
        uint64_t cpu_ns;
        bool is_hog;
    } pes[];
};

static uint32_t slot_of(const struct host_activity *activity, uint32_t pe)
{
    return sim_slot_of_pe(activity->segment->header, &activity->group, pe);
}

static struct sim_core *core_of(const struct host_activity *activity, uint32_t pe)
{
    return &activity->segment->cores[slot_of(activity, pe)];
}

struct host_activity *host_activity_open(const struct sim_segment *segment,
                                         const struct sim_workgroup *group)
{
    struct host_activity *const activity =
        host_allocate(1, sizeof *activity + group->pes * sizeof *activity->pes);
    activity->segment = segment;
    activity->group = *group;
    return activity;
}

void host_activity_close(struct host_activity *activity)
{
    for (size_t i = 0; i < SIM_EXPOSED_RANGES; i++)
        free(activity->exposures[i].copies);
    if (activity->windows)
        munmap((void *)activity->windows, activity->windows_bytes);
    free(activity);
}

/* The pid is only a claim, but reading another process's clock does no harm. */
static uint64_t cpu_ns_of(const struct sim_core *core)
{
    const pid_t pid = __atomic_load_n(&core->pid, __ATOMIC_RELAXED);
    clockid_t clock;
    return pid > 0 && clock_getcpuclockid(pid, &clock) == 0 ? sim_clock_ns(clock) : 0;
}

uint32_t host_activity_count_hogs(struct host_activity *activity, uint64_t least_ns)
{
    uint32_t hogs = 0;
    for (uint32_t pe = 0; pe < activity->group.pes; pe++) {
        if (!activity->pes[pe].is_hog) {
            const uint64_t now = cpu_ns_of(core_of(activity, pe));
            activity->pes[pe].is_hog = now >= activity->pes[pe].cpu_ns + least_ns;
            activity->pes[pe].cpu_ns = now;
        }
        hogs += activity->pes[pe].is_hog;
    }
    return hogs;
}

void host_activity_forget_hogs(struct host_activity *activity)
{
    for (uint32_t pe = 0; pe < activity->group.pes; pe++) {
        activity->pes[pe].is_hog = false;
        activity->pes[pe].cpu_ns = cpu_ns_of(core_of(activity, pe));
    }
}

/* A writer counts only where it must look for sleepers anyway, so the daemon poses as one. */
static struct host_writes count_library_writes(struct host_activity *activity)
{
    struct host_writes writes = {0};
    for (uint32_t pe = 0; pe < activity->group.pes; pe++) {
        struct sim_core *const core = core_of(activity, pe);
        const uint32_t left =
            __atomic_exchange_n(&core->writes_to_count, COUNTED_WRITES, __ATOMIC_RELAXED);
        sim_eventcount_prepare_wait(&core->eventcount);
        if (activity->is_counting) {
            writes.count += COUNTED_WRITES - size_min(left, COUNTED_WRITES);
            writes.overflowed |= left == 0;
        }
    }
    activity->is_counting = true;
    return writes;
}

/* A PE chose the windows' size, so the file may not be as large as that says. */
static bool map_windows(struct host_activity *activity)
{
    if (activity->windows)
        return true;
    const struct sim_header header = sim_segment_settled_header(activity->segment);
    const uint64_t end = sim_window_at(&header, header.rows << header.col_bits);
    const uint64_t bytes = end - header.windows_at;
    struct stat file;
    if (bytes > SIZE_MAX || fstat(activity->segment->fd, &file) != 0 ||
        (uint64_t)file.st_size < end)
        return false;
    void *const windows = mmap(NULL, (size_t)bytes, PROT_READ, MAP_SHARED | MAP_NORESERVE,
                               activity->segment->fd, (off_t)header.windows_at);
    if (windows == MAP_FAILED)
        return false;
    madvise(windows, (size_t)bytes, MADV_DONTDUMP);
    activity->header = header;
    activity->windows = windows;
    activity->windows_bytes = (size_t)bytes;
    return true;
}

static uint64_t count_changes(struct exposure *exposure, struct copy *copy, const uint64_t *words,
                              bool learning)
{
    uint64_t changes = 0;
    for (size_t i = 0; i < WORDS; i++) {
        const uint64_t word = __atomic_load_n(&words[i], __ATOMIC_RELAXED);
        const bool changed = word != copy->words[i];
        copy->words[i] = word;
        copy->streaks[i] = changed && learning ? copy->streaks[i] + 1 : 0;
        exposure->is_running_total[i] |= copy->streaks[i] >= RUNNING_TOTAL_STREAK;
        changes += changed && !exposure->is_running_total[i];
    }
    return changes;
}

static uint64_t count_stores(struct host_activity *activity, size_t index, bool learning)
{
    const uint64_t published =
        __atomic_load_n(&activity->segment->common->exposed_ends[index], __ATOMIC_RELAXED);
    const uint64_t end = published - published % sizeof(uint64_t);
    if (end < SIM_EXPOSED_BYTES || !map_windows(activity) ||
        end > UINT64_C(1) << activity->header.window_bits)
        return 0;
    struct exposure *const exposure = &activity->exposures[index];
    const bool is_new = !exposure->copies || exposure->offset != end - SIM_EXPOSED_BYTES;
    if (is_new) {
        free(exposure->copies);
        *exposure =
            (struct exposure){.offset = end - SIM_EXPOSED_BYTES,
                              .copies = host_allocate(activity->group.pes, sizeof(struct copy))};
    }
    uint64_t changes = 0;
    for (uint32_t pe = 0; pe < activity->group.pes; pe++) {
        const size_t window = (size_t)slot_of(activity, pe) << activity->header.window_bits;
        changes +=
            count_changes(exposure, &exposure->copies[pe],
                          (const void *)(activity->windows + window + exposure->offset), learning);
    }
    return is_new ? 0 : changes;
}

struct host_writes host_activity_count_writes(struct host_activity *activity, bool learning)
{
    struct host_writes writes = count_library_writes(activity);
    for (size_t i = 0; i < SIM_EXPOSED_RANGES; i++)
        writes.count += count_stores(activity, i, learning);
    return writes;
}
