#include "host/tools/report/threads.h"

#include <dirent.h>
#include <stdlib.h>

#include "sim/util/proc.h"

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

size_t report_read_waits(const struct report_job *job, uint32_t pe,
                         struct sim_wait_record records[SIM_WAIT_SLOTS])
{
    if (report_has_exited(job, pe))
        return 0;
    const struct sim_control_block *control_block =
        &job->segment->control_blocks[report_slot(job, pe)];
    size_t count = 0;
    /* Threads take the lowest free record, and one that was ever used has a serial. */
    for (size_t i = 0; i < SIM_WAIT_SLOTS && control_block->waits[i].serial != 0; i++)
        count += copy_record(&control_block->waits[i], &records[count]);
    return count;
}

bool report_read_process(const struct sim_core *core, struct report_process *process)
{
    const struct sim_proc_status status = sim_proc_status(core->pid);
    process->traced = status.tracer != 0;
    process->threads = (size_t)status.threads - (status.state == 'Z') - core->library_threads;
    return status.threads != 0;
}

size_t report_list_threads(pid_t pid, pid_t *threads, size_t room)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", (int)pid);
    DIR *tasks = opendir(path);
    if (!tasks)
        return 0;
    size_t count = 0;
    for (const struct dirent *entry; count < room && (entry = readdir(tasks));)
        if (entry->d_name[0] != '.')
            threads[count++] = (pid_t)strtol(entry->d_name, NULL, 10);
    closedir(tasks);
    return count;
}
