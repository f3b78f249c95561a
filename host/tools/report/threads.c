#include "host/tools/report/threads.h"

#include <dirent.h>
#include <stdlib.h>

#include "sim/util/proc.h"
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

bool report_read_process(const struct report_job *job, uint32_t pe, struct report_process *process)
{
    const struct sim_proc_status status = sim_proc_status(report_pid(job, pe));
    const size_t alive = (size_t)status.threads - (status.state == 'Z');
    process->traced = status.tracer != 0;
    process->threads = alive - size_min(alive, report_core(job, pe)->library_thread != 0);
    return status.threads != 0;
}

size_t report_list_threads(const struct report_job *job, uint32_t pe, pid_t *threads, size_t room)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", (int)report_pid(job, pe));
    DIR *tasks = opendir(path);
    if (!tasks)
        return 0;
    size_t count = 0;
    for (const struct dirent *entry; count < room && (entry = readdir(tasks));) {
        const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0 && (uint32_t)thread != report_core(job, pe)->library_thread)
            threads[count++] = thread;
    }
    closedir(tasks);
    return count;
}
