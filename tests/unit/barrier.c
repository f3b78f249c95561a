/* sim/sync/barrier.c by itself, between processes that always sleep when they must wait. */
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/memory/page_tables.h"
#include "sim/pe/call.h"
#include "sim/pe/exit.h"
#include "sim/pe/journal.h"
#include "sim/segment/eventcount.h"
#include "sim/sync/barrier.h"
#include "sim/sync/yield.h"
#include "tests/tap.h"

enum {
    PES = 5,
    ROUNDS = 200
};

static const struct sim_set everyone = {.start = 0, .stride = 1, .size = PES};
static struct shared {
    struct sim_core core;
    struct sim_bounce_buffer bounce_buffer;
    uint32_t arrivals, works;
} * shared;
static struct sim_barrier *world;

/* What barrier.c needs of a PE. */
struct sim_self sim_self;
SIM_THREAD_LOCAL struct sim_call sim_call;

void sim_journal_collective(void)
{
}

void sim_page_tables_review(void)
{
}

void sim_await_global_exit(void)
{
}

bool sim_yield_is_likely_quick(void)
{
    return true;
}

void sim_wait(const struct sim_wait *wait)
{
    for (uint32_t epoch;
         epoch = sim_eventcount_prepare_wait(wait->eventcount), !wait->ready(wait->argument);)
        sim_futex_wait(&wait->eventcount->epoch, epoch, 0);
}

static void run(void (*each_round)(uint32_t round), int job_pes)
{
    /* The round number wraps on the way. */
    *shared = (struct shared){.core.world.counter = UINT32_C(0xfff0) << 16};
    for (int pe = 0; pe < PES; pe++) {
        if (fork() != 0)
            continue;
        alarm(60);
        sim_self.pe = pe;
        sim_self.pes = job_pes;
        for (uint32_t round = 1; round <= ROUNDS; round++)
            each_round(round);
        _exit(0);
    }
    for (int pe = 0, status; pe < PES; pe++) {
        EXPECT(wait(&status) > 0);
        EXPECT_EQ(status, 0);
    }
}

static void pass(uint32_t round)
{
    sim_add(&shared->arrivals, 1);
    EXPECT(sim_barrier_wait(world, &everyone, round % 3 == 0));
    EXPECT_LE(round * PES, sim_load(&shared->arrivals));
}

static void elect(uint32_t round)
{
    sim_add(&shared->arrivals, 1);
    if (sim_barrier_elect(world, &everyone)) {
        EXPECT(sim_self.pes == PES || sim_self.pe == 0);
        EXPECT_EQ(shared->arrivals, round * PES);
        sim_add(&shared->works, 1);
        sim_barrier_release(world);
    }
    EXPECT_EQ(shared->works, round);
}

static void broadcast(uint32_t round)
{
    uint32_t *const word = sim_barrier_bounce_buffer(world, sizeof *word);
    if ((uint32_t)sim_self.pe == round % PES)
        *word = round;
    sim_barrier_wait(world, &everyone, false);
    EXPECT_EQ(*word, round);
}

NAMED_CASE(nobody_leaves_early)
{
    run(pass, PES);
}

NAMED_CASE(one_member_works_between_arrival_and_release)
{
    run(elect, PES);
}

NAMED_CASE(first_member_works_in_a_large_job)
{
    run(elect, SIM_MAX_PES);
}

NAMED_CASE(bounce_buffer_holds_its_own_round)
{
    run(broadcast, PES);
}

NAMED_CASE(announced_call_interrupts_a_wait)
{
    world->agreement = SIM_AGREEMENT_ROUNDS + 1;
    EXPECT(!sim_barrier_wait(world, &everyone, true));
}

__attribute__((constructor)) static void set_up(void)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    EXPECT(shared != MAP_FAILED);
    sim_self.cores = &shared->core;
    sim_self.segment.bounce_buffers = &shared->bounce_buffer;
    world = &shared->core.world;
}
