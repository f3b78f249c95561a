/* The daemon's deadlock probe, tick by tick. This process plays both PEs of a job. */
#include <stdlib.h>
#include <unistd.h>

#include "host/tools/report/report.h"
#include "sim/segment/launch.h"
#include "tests/tap.h"

static struct sim_segment segment;
static struct report_watch *watch;
static pid_t processes[2];

static pid_t process_at(const void *owner, uint32_t slot)
{
    return ((const pid_t *)owner)[slot];
}

static const struct report_job job = {
    &segment, {.rows = 1, .cols = 2, .pes = 2}, process_at, processes, 0};

static struct sim_wait_record *record_of(uint32_t pe)
{
    return &sim_thread_record(&segment, pe, 0)->wait;
}

static void answer(uint32_t pe)
{
    record_of(pe)->answered = segment.assignments[pe].probe;
}

/* Both PEs wait, and the second tick probes them. */
static void start_probe(void)
{
    free(watch);
    watch = report_watch_new(&job);
    for (uint32_t pe = 0; pe < 2; pe++) {
        struct sim_core *const core = &segment.cores[pe];
        *core = (struct sim_core){0};
        processes[pe] = getpid();
        *record_of(pe) = (struct sim_wait_record){.state = SIM_WAIT_PUBLISHED,
                                                  .serial = 1,
                                                  .thread = getpid(),
                                                  .eventcount_at = (uintptr_t)&core->eventcount -
                                                                   (uintptr_t)segment.header};
    }
    EXPECT(!report_watch_tick(watch));
    EXPECT(!report_watch_tick(watch));
    EXPECT_EQ(segment.cores[1].eventcount.epoch, 1);
    answer(0);
}

NAMED_CASE(deadlock_needs_every_answer)
{
    start_probe();
    for (int tick = 0; tick < 5; tick++)
        EXPECT(!report_watch_tick(watch));
    answer(1);
    EXPECT(report_watch_tick(watch));
}

NAMED_CASE(running_pe_is_no_deadlock)
{
    start_probe();
    answer(1);
    record_of(1)->state = SIM_WAIT_FREE;
    for (int tick = 0; tick < 5; tick++) {
        EXPECT(!report_watch_tick(watch));
        answer(0);
    }
}

/* PE 1 may have written since PE 0 answered. */
static void expect_second_probe(void)
{
    for (int tick = 0; tick < 3; tick++)
        EXPECT(!report_watch_tick(watch));
    answer(0);
    answer(1);
    EXPECT(report_watch_tick(watch));
}

NAMED_CASE(new_wait_voids_the_answers)
{
    start_probe();
    answer(1);
    record_of(1)->serial++;
    expect_second_probe();
}

NAMED_CASE(exit_voids_the_answers)
{
    start_probe();
    processes[1] = REPORT_EXITED;
    expect_second_probe();
}

__attribute__((constructor)) static void set_up(void)
{
    char error[SIM_ERROR_BYTES];
    EXPECT(sim_segment_create(&segment,
                              &(struct sim_plan){.rows = 1, .cols = 2, .heap_bytes = 4096}, error));
}
