/* Runs the governor on a thread of the daemon, for a job that has more PEs than CPUs. */
#include <stdlib.h>

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/daemon/spawn.h"
#include "host/tools/preempt/governor.h"
#include "host/tools/preempt/wakers.h"
#include "host/util/util.h"
#include "sim/segment/eventcount.h"
#include "sim/util/atomic.h"
#include "sim/util/cpus.h"

enum {
    FIRST_LOOK_MS = 12 /* a job that is over by then is spared the thread */
};

extern const struct host_tool host_preempt_tool;

struct preempt {
    const struct host_job *job;
    uv_timer_t starter;
    pthread_t thread;
    bool has_thread;
    struct host_governor governor;
};

static void *govern(void *governor)
{
    host_wake_promptly();
    host_governor_run(governor);
    return NULL;
}

static void start_thread(uv_timer_t *timer)
{
    struct preempt *const preempt = timer->data;
    if (preempt->job->started < preempt->job->workgroup.pes)
        return;
    uv_timer_stop(timer);
    preempt->has_thread = host_start_quiet_thread(&preempt->thread, govern, &preempt->governor);
}

/* A core of the exact map has a tick of its own, and a seed runs one PE at a time. */
static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    (void)error;
    const uint32_t pes = job->workgroup.pes, cpus = sim_cpus_allowed();
    if (pes <= cpus || job->mesh->segment.header->map != SIM_MAP_WIDE ||
        (job->request->options & SIM_OPTION_SEED))
        return true;
    struct preempt *const preempt = host_allocate(1, sizeof *preempt);
    preempt->job = job;
    preempt->governor =
        (struct host_governor){.activity = host_activity_open(&job->mesh->segment, &job->workgroup),
                               .pes = pes,
                               .cpus = cpus};
    uv_timer_init(job->mesh->loop, &preempt->starter);
    preempt->starter.data = preempt;
    uv_timer_start(&preempt->starter, start_thread, FIRST_LOOK_MS, FIRST_LOOK_MS);
    *host_tool_state(job, &host_preempt_tool) = preempt;
    return true;
}

static void free_preempt(uv_handle_t *starter)
{
    free(starter->data);
}

static void ending(struct host_job *job)
{
    struct preempt *const preempt = *host_tool_state(job, &host_preempt_tool);
    if (!preempt)
        return;
    sim_store(&preempt->governor.stopping, 1);
    sim_futex_wake(&preempt->governor.stopping);
    if (preempt->has_thread)
        pthread_join(preempt->thread, NULL);
    host_activity_close(preempt->governor.activity);
    uv_close((uv_handle_t *)&preempt->starter, free_preempt);
}

const struct host_tool host_preempt_tool = {.start = start, .ending = ending};
