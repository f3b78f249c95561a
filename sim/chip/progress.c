#include "sim/chip/progress.h"

#include "sim/chip/exact.h"
#include "sim/sync/wait.h"
#include "sim/util/size.h"

enum {
    LOOKS = 2 /* one tick may come before a turn of the loop is over */
};

static struct sim_progress *own(void)
{
    return sim_progress_of(sim_self.slot);
}

/* Fletcher's, in four lanes for speed. */
uint32_t sim_progress_sum(const void *begin, size_t bytes)
{
    typedef uint32_t lanes __attribute__((vector_size(16), aligned(4), may_alias));
    const volatile lanes *const words = begin;
    lanes sum = {0}, sum_of_sums = {0};
    for (size_t i = 0; i < bytes / sizeof *words; i++) {
        sum += words[i];
        sum_of_sums += sum;
    }
    uint32_t hash = 0;
    for (size_t i = 0; i < sizeof sum / sizeof sum[0]; i++)
        hash = ((hash + sum[i]) * 0x9e3779b1U + sum_of_sums[i]) * 0x9e3779b1U;
    return hash;
}

bool sim_progress_memory_has_changed(uint32_t *sum)
{
    const char *const window = (const char *)sim_chip_address(sim_self.slot, 0);
    const size_t globals_bytes = size_round_up(sim_program.globals_end - SIM_GLOBALS_AT, 16);
    const uint32_t before = *sum;
    *sum = sim_progress_sum(window, SIM_SRAM_BYTES) +
           sim_progress_sum(window + SIM_GLOBALS_AT, globals_bytes);
    return *sum != before;
}

bool sim_progress_tick(bool is_spinning)
{
    static bool was_spinning;
    static uint32_t memory;
    static uint32_t question, looks; /* spinning ticks since the one that found the question */
    struct sim_progress *const progress = own();
    if (!is_spinning) {
        sim_add(&progress->moves, 1);
        sim_add(&progress->wakes, was_spinning);
    }
    was_spinning = is_spinning;
    const uint32_t asked = sim_load(&progress->asked);
    if (sim_progress_has_answered(progress, asked))
        return false;
    looks = is_spinning && asked == question ? looks + 1 : 0;
    question = asked;
    if (looks < LOOKS)
        return true;
    sim_add(&progress->moves, sim_progress_memory_has_changed(&memory));
    sim_store(&progress->answered, question);
    return false;
}

static bool test_and_answer(void *argument)
{
    const struct sim_wait *const wait = argument;
    const uint32_t asked = sim_load(&own()->asked); /* before the test that is to answer it */
    if (wait->ready(wait->argument))
        return true;
    sim_store(&own()->answered, asked);
    return false;
}

static void wait_and_answer(const struct sim_wait *wait)
{
    struct sim_wait answering = *wait;
    answering.ready = test_and_answer;
    answering.argument = (void *)wait;
    sim_add(&own()->moves, 1);
    sim_wait_slowly(&answering);
    sim_add(&own()->moves, 1);
    sim_add(&own()->wakes, 1);
}

void sim_progress_install(void)
{
    sim_wait_slow_path = wait_and_answer;
}
