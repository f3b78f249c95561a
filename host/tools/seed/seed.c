/* --seed in the daemon: starts the scheduler, and keeps exits and last lines in their order. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>

#include "host/daemon/hooks.h"
#include "host/daemon/job.h"
#include "host/tools/findings/findings.h"
#include "host/tools/seed/explore.h"
#include "host/tools/seed/seed.h"
#include "host/util/util.h"
#include "sim/segment/mapping.h"
#include "sim/segment/scheduler.h"
#include "sim/util/atomic.h"

extern const struct host_tool host_seed_tool;

struct host_seed_outcome *host_seed_outcome;

static bool set_seed(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    uint64_t seed = 0;
    request->options |= SIM_OPTION_SEED;
    return host_parse_number(value, 0, UINT64_MAX, &seed) ||
           host_fail(error, "expected a whole number");
}

static bool planned(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    (void)error;
    if (request->options & SIM_OPTION_SEED)
        request->plan.area_bytes[SIM_AREA_SCHEDULE] = sim_scheduler_bytes(request->workgroup.pes);
    return true;
}

/* The cores inherit this. Docker, by default, refuses it. */
void host_seed_fix_addresses(void)
{
    static bool tried; /* an exploration's runs inherit this too, and do not say it again */
    if (tried)
        return;
    tried = true;
    const int persona = personality(0xffffffff);
    if (persona < 0 || (!(persona & ADDR_NO_RANDOMIZE) &&
                        personality((unsigned long)persona | ADDR_NO_RANDOMIZE) < 0))
        host_complain("note: cannot turn address randomization off (%s), so a seed does not repeat "
                      "what depends on addresses",
                      strerror(errno));
}

static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    const struct sim_segment *const segment = &job->mesh->segment;
    if (!(job->request->options & SIM_OPTION_SEED))
        return true;
    if (segment->header->areas[SIM_AREA_SCHEDULE].bytes < sim_scheduler_bytes(job->workgroup.pes))
        return host_fail(error, "--seed needs a mesh of its own: unset EPIMESH_BOARD");
    struct sim_scheduler *const scheduler = sim_segment_map_area(segment, SIM_AREA_SCHEDULE);
    if (!scheduler)
        return host_fail(error, "cannot map the schedule: %s", strerror(errno));
    sim_scheduler_start(scheduler, segment, &job->workgroup,
                        strtoull(host_option_value(job->request, "--seed"), NULL, 10));
    *host_tool_state(job, &host_seed_tool) = scheduler;
    host_seed_fix_addresses();
    return true;
}

/* False if the reader is slow, and some of it must wait. */
static bool flush_output(const struct host_core *core)
{
    bool relayed = true;
    for (int stream = 0; stream < HOST_STREAMS && relayed; stream++)
        relayed = !core->relays[stream] || host_relay_flush(core->relays[stream]);
    return relayed;
}

/* What cannot be done now is done at a later tick. */
static void retire(struct host_job *job, struct host_core *core)
{
    struct sim_scheduler *const scheduler = *host_tool_state(job, &host_seed_tool);
    if (!scheduler || job->phase != HOST_JOB_RUNNING ||
        scheduler->slots[core->pe].state == SIM_SLOT_GONE || !flush_output(core) ||
        !sim_replace(&scheduler->lock, 0, 1))
        return;
    scheduler->slots[core->pe].state = SIM_SLOT_GONE;
    scheduler->steps++;
    if (scheduler->holder == core->pe || scheduler->holder == SIM_SCHEDULER_NOBODY)
        sim_scheduler_hand_to(
            scheduler, &job->mesh->segment, &job->workgroup,
            sim_scheduler_choose(scheduler, &job->mesh->segment, &job->workgroup));
    sim_store(&scheduler->lock, 0);
}

static void tick(struct host_job *job)
{
    for (uint32_t pe = 0; (job->request->options & SIM_OPTION_SEED) && pe < job->started; pe++)
        if (!host_core_is_alive(host_job_core(job, pe)))
            retire(job, host_job_core(job, pe));
}

/* Unfinished lines would otherwise come in the order in which the cores happen to die. */
static void ending(struct host_job *job)
{
    for (uint32_t pe = 0; (job->request->options & SIM_OPTION_SEED) && pe < job->started; pe++)
        flush_output(host_job_core(job, pe));
}

/* A PE wrote the reason, so it need not be text. */
static void tell_outcome(const struct sim_scheduler *scheduler, struct host_seed_outcome *outcome)
{
    char *const why = outcome->why_unordered;
    if (!scheduler->joined)
        snprintf(why, sizeof outcome->why_unordered, "no PE uses the library");
    else if (scheduler->stalls)
        snprintf(why, sizeof outcome->why_unordered, "a PE %.*s", SIM_SCHEDULER_WHY_BYTES,
                 scheduler->why_unordered);
    for (char *letter = why; *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            *letter = '?';
}

static void ended(struct host_job *job)
{
    struct sim_scheduler *const scheduler = *host_tool_state(job, &host_seed_tool);
    if (!scheduler)
        return;
    if (host_seed_outcome) {
        tell_outcome(scheduler, host_seed_outcome);
        host_seed_outcome->warned = host_job_has_warned(job);
    }
    sim_mapping_close(scheduler, sim_scheduler_bytes(job->workgroup.pes));
}

static const struct host_option options[] = {
    {"--seed", NULL, "N", set_seed, "run one PE at a time, with late delivery, repeatably",
     HOST_UNSET_BOARD},
    {"--explore", NULL, "COUNT", host_explore_option, "try COUNT seeds, until one fails",
     HOST_UNSET_BOARD},
    {0},
};

const struct host_tool host_seed_tool = {.options = options,
                                         .planned = planned,
                                         .start = start,
                                         .tick = tick,
                                         .exited = retire,
                                         .ending = ending,
                                         .ended = ended};
