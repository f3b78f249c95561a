#include "host/tools/preempt/activity.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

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
    /* A chunk is as long as an exposed range. */
    SEARCHED_CHUNKS = 1024,   /* after each such range */
    CHUNKS_PER_SEARCH = 2048, /* in all the windows together */
    FOUND_RANGES = 16,
    RANGES = SIM_EXPOSED_RANGES + FOUND_RANGES,
};

struct copy {
    uint64_t words[WORDS];
    uint8_t streaks[WORDS]; /* of looks at which each had changed */
};

/* One range that is watched, in every window. */
struct exposure {
    uint64_t offset;
    struct copy *copies; /* by PE; null while it is not in use */
    bool is_running_total[WORDS];
    uint64_t *sums; /* of the chunks after it, each 0 until it is read; may be null */
};

struct host_activity {
    const struct sim_segment *segment;
    struct sim_workgroup group;
    struct sim_header header; /* as settled when `windows` was mapped */
    const uint8_t *windows;
    size_t windows_bytes;
    struct exposure exposures[RANGES]; /* those that a PE published, then those that were found */
    size_t found, searches;
    bool is_counting;
    uint32_t arrivals;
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

static void forget(struct exposure *exposure)
{
    free(exposure->copies);
    free(exposure->sums);
}

void host_activity_close(struct host_activity *activity)
{
    for (size_t i = 0; i < RANGES; i++)
        forget(&activity->exposures[i]);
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
            writes.overflowed |= left < COUNTED_WRITES / 2;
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

static uint64_t window_of(const struct host_activity *activity, uint32_t pe)
{
    return (uint64_t)slot_of(activity, pe) << activity->header.window_bits;
}

static uint64_t count_stores(const struct host_activity *activity, struct exposure *exposure,
                             bool learning)
{
    uint64_t changes = 0;
    for (uint32_t pe = 0; exposure->copies && pe < activity->group.pes; pe++) {
        const void *const words = activity->windows + window_of(activity, pe) + exposure->offset;
        changes += count_changes(exposure, &exposure->copies[pe], words, learning);
    }
    return changes;
}

static void watch(const struct host_activity *activity, struct exposure *exposure, uint64_t offset)
{
    if (exposure->copies && exposure->offset == offset)
        return;
    forget(exposure);
    *exposure = (struct exposure){
        .offset = offset, .copies = host_allocate(activity->group.pes, sizeof(struct copy))};
    count_stores(activity, exposure, false);
}

static void watch_published(struct host_activity *activity, size_t index)
{
    const uint64_t published =
        __atomic_load_n(&activity->segment->common->exposed_ends[index], __ATOMIC_RELAXED);
    const uint64_t end = published - published % sizeof(uint64_t);
    if (end >= SIM_EXPOSED_BYTES && map_windows(activity) &&
        end <= UINT64_C(1) << activity->header.window_bits)
        watch(activity, &activity->exposures[index], end - SIM_EXPOSED_BYTES);
}

bool host_activity_saw_arrival(struct host_activity *activity)
{
    const struct sim_barrier *const world = &core_of(activity, 0)->world;
    const uint32_t before = activity->arrivals;
    activity->arrivals = sim_load(&world->counter) + sim_load(&world->interruptible_counter);
    return activity->arrivals != before;
}

struct host_writes host_activity_count_writes(struct host_activity *activity, bool learning)
{
    struct host_writes writes = count_library_writes(activity);
    for (size_t i = 0; i < SIM_EXPOSED_RANGES; i++)
        watch_published(activity, i);
    for (size_t i = 0; i < RANGES; i++)
        writes.count += count_stores(activity, &activity->exposures[i], learning);
    return writes;
}

/* Not through the mapping, which would fill the holes. Each PE has a weight, as a token moves. */
static void add_up(const struct host_activity *activity, uint64_t offset, size_t chunks,
                   uint64_t *sums)
{
    uint64_t(*const words)[WORDS] = host_allocate(chunks, sizeof *words);
    for (uint32_t pe = 0; pe < activity->group.pes; pe++) {
        const uint64_t at = activity->header.windows_at + window_of(activity, pe) + offset;
        if (pread(activity->segment->fd, words, chunks * sizeof *words, (off_t)at) < 0)
            break;
        for (size_t chunk = 0; chunk < chunks; chunk++) {
            uint64_t sum = 0;
            for (size_t i = 0; i < WORDS; i++)
                sum += words[chunk][i];
            sums[chunk] += (sum + 1) * (2 * pe + 1);
        }
    }
    free(words);
}

static void watch_found(struct host_activity *activity, uint64_t offset)
{
    for (size_t i = 0; i < RANGES; i++)
        if (activity->exposures[i].copies && activity->exposures[i].offset == offset)
            return;
    watch(activity, &activity->exposures[SIM_EXPOSED_RANGES + activity->found++ % FOUND_RANGES],
          offset);
}

void host_activity_search(struct host_activity *activity)
{
    size_t ranges = 0;
    while (ranges < SIM_EXPOSED_RANGES && activity->exposures[ranges].copies)
        ranges++;
    if (ranges == 0)
        return;
    struct exposure *const exposure = &activity->exposures[activity->searches % ranges];
    const size_t step = size_max(CHUNKS_PER_SEARCH / activity->group.pes, 1);
    const size_t steps = (SEARCHED_CHUNKS + step - 1) / step;
    const size_t first = activity->searches++ / ranges % steps * step;
    const uint64_t offset = exposure->offset + (1 + first) * SIM_EXPOSED_BYTES,
                   window_bytes = UINT64_C(1) << activity->header.window_bits;
    if (offset + SIM_EXPOSED_BYTES > window_bytes)
        return;
    const size_t chunks = size_min(size_min(step, SEARCHED_CHUNKS - first),
                                   (size_t)((window_bytes - offset) / SIM_EXPOSED_BYTES));
    if (!exposure->sums)
        exposure->sums = host_allocate(SEARCHED_CHUNKS, sizeof *exposure->sums);
    uint64_t sums[CHUNKS_PER_SEARCH] = {0};
    add_up(activity, offset, chunks, sums);
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        uint64_t *const known = &exposure->sums[first + chunk];
        if (*known && *known != sums[chunk])
            watch_found(activity, offset + chunk * SIM_EXPOSED_BYTES);
        *known = sums[chunk];
    }
}
