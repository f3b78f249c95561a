#include "host/tools/report/threads.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/util/util.h"
#include "sim/segment/launch.h"
#include "sim/segment/scheduler.h"
#include "sim/util/size.h"

static bool is_published(const struct sim_wait_record *record)
{
    return __atomic_load_n(&record->state, __ATOMIC_ACQUIRE) == SIM_WAIT_PUBLISHED;
}

/* The reading side of the seqlock in sim/sync/wait_record.h, which says why this order is right. */
static bool copy_record(const struct sim_wait_record *record, struct sim_wait_record *copy)
{
    const uint32_t serial = __atomic_load_n(&record->serial, __ATOMIC_ACQUIRE);
    if (!is_published(record))
        return false;
    *copy = *record;
    copy->routine[sizeof copy->routine - 1] = '\0';
    copy->block_name[sizeof copy->block_name - 1] = '\0';
    /* Pairs with the writer's fence: the thread may have begun another wait during the copy. */
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return is_published(record) && __atomic_load_n(&record->serial, __ATOMIC_RELAXED) == serial;
}

static bool is_pe(const struct report_job *job, int64_t pe)
{
    return pe >= 0 && pe < job->group.pes;
}

static bool is_set_of_pes(const struct report_job *job, struct sim_set set)
{
    return is_pe(job, set.size - INT64_C(1)) && is_pe(job, set.start) &&
           is_pe(job, set.start + (set.size - INT64_C(1)) * set.stride);
}

/* A record that fails this was overwritten, and is no thread's. */
static bool is_plausible(const struct sim_wait_record *record)
{
    for (const char *letter = record->routine; *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            return false;
    return record->thread > 0;
}

bool report_next_wait(const struct report_job *job, uint32_t pe, uint32_t *cursor,
                      struct sim_wait_record *record)
{
    if (*cursor == 0 && report_has_exited(job, pe))
        return false;
    while (*cursor < job->segment->header->thread_records) {
        const struct sim_wait_record *shared =
            &sim_thread_record(job->segment, report_slot(job, pe), (*cursor)++)->wait;
        if (__atomic_load_n(&shared->serial, __ATOMIC_RELAXED) == 0) /* it was never used */
            return false;
        if (copy_record(shared, record) && is_plausible(record)) {
            if (!is_set_of_pes(job, record->set))
                record->set = (struct sim_set){0};
            return true;
        }
    }
    return false;
}

struct report_waits report_waits_of(const struct report_job *job, uint32_t pe)
{
    const uint32_t probe = job->segment->assignments[report_slot(job, pe)].probe;
    struct report_waits waits = {.have_answered = true};
    struct sim_wait_record record;
    for (uint32_t cursor = 0; report_next_wait(job, pe, &cursor, &record); waits.count++) {
        waits.serials += record.serial + ((uint64_t)record.thread << 32);
        waits.have_answered &= record.answered == probe;
    }
    return waits;
}

void report_probe(const struct report_job *job)
{
    for (uint32_t pe = 0; pe < job->group.pes; pe++)
        if (report_pid(job, pe) > 0)
            sim_core_probe(job->segment, report_slot(job, pe));
    sim_wake_sleepers(job->segment, &job->group);
}

size_t report_count_threads(const struct report_job *job, uint32_t pe,
                            const struct sim_proc_status *status)
{
    const size_t alive = (size_t)status->threads - (status->state == 'Z');
    return alive - size_min(alive, report_core(job, pe)->library_thread != 0);
}

/* A PE publishes the id of the library's own thread. In a host only its name shows it. */
static bool is_named_as_ours(pid_t thread)
{
    return strncmp(host_read_start(sim_proc_open(thread, "comm")).text, "epimesh-",
                   strlen("epimesh-")) == 0;
}

static bool is_outside(const struct report_job *job, uint32_t pe, pid_t thread)
{
    if (pe != REPORT_HOST) {
        struct sim_wait_record record;
        for (uint32_t cursor = 0; report_next_wait(job, pe, &cursor, &record);)
            if (record.thread == thread)
                return false;
        if ((uint32_t)thread == report_core(job, pe)->library_thread)
            return false;
    } else if (thread != job->host && is_named_as_ours(thread)) {
        return false;
    }
    /* After pthread_exit, the main thread is still listed. */
    return thread != report_pid(job, pe) || sim_proc_status(thread).state != 'Z';
}

bool report_threads_outside(struct report_threads *threads, const struct report_job *job,
                            uint32_t pe)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", (int)report_pid(job, pe));
    DIR *tasks = opendir(path);
    if (!tasks)
        return false;
    struct host_bytes ids = {0};
    for (const struct dirent *entry; (entry = readdir(tasks));) {
        const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0 && is_outside(job, pe, thread))
            host_bytes_append(&ids, &thread, sizeof thread);
    }
    closedir(tasks);
    *threads = (struct report_threads){ids.size / sizeof(pid_t), (void *)ids.data};
    return true;
}

static bool read_scheduler(const struct report_job *job, size_t offset, void *to, size_t bytes)
{
    const struct sim_area *area = &job->segment->header->areas[SIM_AREA_SCHEDULE];
    return area->bytes > 0 &&
           pread(job->segment->fd, to, bytes, (off_t)(area->at + offset)) == (ssize_t)bytes;
}

struct report_seed report_seed_of(const struct report_job *job)
{
    struct report_seed seed = {0};
    uint64_t now = 0;
    uint32_t times_out_of_turn = 0;
    read_scheduler(job, offsetof(struct sim_scheduler, now), &now, sizeof now);
    read_scheduler(job, offsetof(struct sim_scheduler, changes), &seed.changes,
                   sizeof seed.changes);
    read_scheduler(job, offsetof(struct sim_scheduler, stalls), &times_out_of_turn,
                   sizeof times_out_of_turn);
    read_scheduler(job, offsetof(struct sim_scheduler, steps), &seed.steps, sizeof seed.steps);
    return (struct report_seed){now != 0, seed.changes, times_out_of_turn ? 0 : seed.steps};
}

bool report_seed_poll_point(const struct report_job *job, uint64_t address, uint8_t *code)
{
    struct sim_poll_point points[SIM_SCHEDULER_POLL_POINTS];
    if (!read_scheduler(job, offsetof(struct sim_scheduler, poll_points), points, sizeof points))
        return false;
    for (size_t i = 0; i < SIM_SCHEDULER_POLL_POINTS; i++)
        if (points[i].address == address) {
            *code = (uint8_t)points[i].code;
            return true;
        }
    return false;
}
