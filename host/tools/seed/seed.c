/* --seed in the daemon: starts the scheduler, and keeps exits and last lines in their order. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <unistd.h>

#include "host/daemon/hooks.h"
#include "host/daemon/inheritance.h"
#include "host/daemon/job.h"
#include "host/tools/findings/findings.h"
#include "host/tools/seed/seed.h"
#include "host/util/util.h"
#include "sim/segment/mapping.h"
#include "sim/segment/scheduler.h"
#include "sim/util/atomic.h"

/* Names a file, in which the boards of a job's host programs say how their part has gone. */
#define OUTCOME_VARIABLE "EPIMESH_SEED_OUTCOME"

/* What a job knows of its seed as it ends. */
struct outcome {
    bool has_joined;
    struct host_seed_outcome rest;
};

struct seeded {
    struct sim_scheduler *scheduler;
    size_t bytes;
    int outcomes; /* that file, or -1 */
};

extern const struct host_tool host_seed_tool;

struct host_seed_outcome *host_seed_outcome;

static bool set_seed(struct host_request *request, const char *value, char error[SIM_ERROR_BYTES])
{
    uint64_t seed = 0;
    request->options |= SIM_OPTION_SEED;
    return host_parse_number(value, 0, UINT64_MAX, &seed) ||
           sim_error(error, "expected a whole number");
}

void host_seed_plan(struct sim_plan *plan)
{
    plan->area_bytes[SIM_AREA_SCHEDULE] = sim_scheduler_bytes(plan->rows * plan->cols);
}

static bool planned(struct host_request *request, char error[SIM_ERROR_BYTES])
{
    (void)error;
    if (request->options & SIM_OPTION_SEED)
        host_seed_plan(&request->plan);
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

static struct seeded *seeded_of(struct host_job *job)
{
    return *host_tool_state(job, &host_seed_tool);
}

/* The first actor to hold the token is the host, or else the one that the seed picks. */
static void start_scheduler(struct sim_scheduler *scheduler, const struct host_job *job)
{
    const struct sim_segment *const segment = &job->mesh->segment;
    sim_scheduler_start(scheduler, segment->header, job->workgroup.pes,
                        strtoull(host_option_value(job->request, "--seed"), NULL, 10));
    if (job->is_hosted)
        sim_scheduler_add(scheduler, sim_actor_of_host(segment->header), SIM_SCHEDULER_HOST,
                          SIM_ACTOR_READY);
    for (uint32_t pe = 0; !job->is_hosted && pe < job->workgroup.pes; pe++) {
        const uint32_t slot = host_job_core(job, pe)->slot;
        const uint32_t actor = sim_actor_of_core(segment->header, slot);
        sim_scheduler_add(scheduler, actor, slot, SIM_ACTOR_READY);
        scheduler->actors[actor].is_starting = segment->header->map == SIM_MAP_EXACT;
    }
    scheduler->holder = sim_scheduler_choose(scheduler, segment, SIM_SCHEDULER_ANY);
}

/* The job's program may be a host, or a script that runs some. */
static int open_outcomes(const struct host_job *job)
{
    if (job->is_hosted) {
        const char *const path = getenv(OUTCOME_VARIABLE);
        return path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    }
    const int fd = host_seed_outcome ? memfd_create("outcomes", MFD_CLOEXEC) : -1;
    if (fd >= 0) {
        char *const path = host_format("/proc/%d/fd/%d", (int)getpid(), fd);
        setenv(OUTCOME_VARIABLE, path, 1);
        free(path);
    }
    return fd;
}

static bool start(struct host_job *job, char error[SIM_ERROR_BYTES])
{
    const struct sim_segment *const segment = &job->mesh->segment;
    const size_t bytes = (size_t)segment->header->areas[SIM_AREA_SCHEDULE].bytes;
    if (!(job->request->options & SIM_OPTION_SEED))
        return true;
    if (bytes == 0)
        return sim_error(error, "--seed needs a mesh of its own: " HOST_UNSET_BOARD);
    struct sim_scheduler *const scheduler = sim_segment_map_area(segment, SIM_AREA_SCHEDULE);
    if (!scheduler)
        return sim_error(error, "cannot map the schedule: %s", strerror(errno));
    if (scheduler->now == 0) /* a host's workgroups share it */
        start_scheduler(scheduler, job);
    struct seeded *const seeded = host_allocate(1, sizeof *seeded);
    *seeded = (struct seeded){scheduler, bytes, open_outcomes(job)};
    *host_tool_state(job, &host_seed_tool) = seeded;
    host_seed_fix_addresses();
    /* OpenMP's idle threads would spin for a time, while the thread that they wait for cannot run.
     */
    setenv("OMP_WAIT_POLICY", "passive", 1);
    unsetenv("GOMP_SPINCOUNT");
    unsetenv("KMP_BLOCKTIME");
    if (!job->is_hosted)
        host_options_export(job->request); /* --explore has added the seed since oshrun did */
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
    const struct seeded *const seeded = seeded_of(job);
    const bool others_go_on = job->phase == HOST_JOB_RUNNING || (job->is_hosted && !job->status);
    if (!seeded || !others_go_on || !flush_output(core) ||
        !sim_replace(&seeded->scheduler->lock, 0, 1))
        return;
    sim_scheduler_retire(seeded->scheduler, &job->mesh->segment, core->slot);
    sim_store(&seeded->scheduler->lock, 0);
}

static void tick(struct host_job *job)
{
    for (uint32_t pe = 0; seeded_of(job) && pe < job->workgroup.pes; pe++) {
        struct host_core *const core = host_job_core(job, pe);
        if (core->job == job && !host_core_is_alive(core) &&
            seeded_of(job)
                    ->scheduler->actors[sim_actor_of_core(job->mesh->segment.header, core->slot)]
                    .state != SIM_ACTOR_NONE)
            retire(job, core);
    }
}

/* Unfinished lines would otherwise come in the order in which the cores happen to die. */
static void ending(struct host_job *job)
{
    for (uint32_t pe = 0; seeded_of(job) && pe < job->workgroup.pes; pe++)
        if (host_job_core(job, pe)->job == job)
            flush_output(host_job_core(job, pe));
}

/* A PE or another daemon wrote the reason, so it need not be text. */
static void merge(struct outcome *all, const struct outcome *part)
{
    char *const why = all->rest.why_unordered;
    all->has_joined = all->has_joined || part->has_joined;
    all->rest.warned = all->rest.warned || part->rest.warned;
    if (!*why)
        snprintf(why, sizeof all->rest.why_unordered, "%.*s", SIM_SCHEDULER_WHY_BYTES,
                 part->rest.why_unordered);
    for (char *letter = why; *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            *letter = '?';
}

static void tell_outcome(struct host_job *job, const struct seeded *seeded)
{
    struct outcome all = {0}, part = {.has_joined = seeded->scheduler->joined,
                                      .rest.warned = host_job_has_warned(job)};
    memcpy(part.rest.why_unordered, seeded->scheduler->why_unordered, SIM_SCHEDULER_WHY_BYTES);
    merge(&all, &part);
    if (job->is_hosted && seeded->outcomes >= 0 && write(seeded->outcomes, &all, sizeof all) < 0)
        host_complain("cannot tell --explore how the seed has gone: %s", strerror(errno));
    if (!host_seed_outcome)
        return;
    while (read(seeded->outcomes, &part, sizeof part) == sizeof part)
        merge(&all, &part);
    if (!all.has_joined)
        snprintf(all.rest.why_unordered, sizeof all.rest.why_unordered, "no PE uses the library");
    *host_seed_outcome = all.rest;
}

static void ended(struct host_job *job)
{
    struct seeded *const seeded = seeded_of(job);
    if (!seeded)
        return;
    tell_outcome(job, seeded);
    host_close(&seeded->outcomes);
    sim_mapping_close(seeded->scheduler, seeded->bytes);
    free(seeded);
}

static const struct host_option options[] = {
    {"--seed", NULL, "N", set_seed, .help = "run one PE at a time, with late delivery, repeatably",
     .own_mesh = HOST_UNSET_BOARD, .reach = HOST_REACH_HOST},
    {"--explore", NULL, "COUNT", host_explore_option, .help = "try COUNT seeds, until one fails",
     .own_mesh = HOST_UNSET_BOARD},
    {0},
};

const struct host_tool host_seed_tool = {.options = options,
                                         .planned = planned,
                                         .start = start,
                                         .tick = tick,
                                         .exited = retire,
                                         .ending = ending,
                                         .ended = ended};
