#include "sim/chip/progress.h"

#include "sim/chip/exact.h"
#include "sim/sync/wait.h"

enum {
    LOOKS = 2 /* one tick may come before a turn of the loop is over */
};

static struct sim_progress *own(void)
{
    return sim_progress_of(sim_self.slot);
}

/* Fletcher's sum. */
static uint32_t checksum(uint32_t begin, uint32_t end)
{
    const volatile uint32_t *const words = (void *)sim_chip_address(sim_self.slot, begin);
    uint32_t sum = 0, sum_of_sums = 0;
    for (size_t i = 0; i < (end - begin) / sizeof *words; i++) {
        sum += words[i];
        sum_of_sums += sum;
    }
    return sum ^ sum_of_sums << 1;
}

/* A loop that keeps its count in memory gets somewhere, though its registers repeat. */
static bool memory_has_changed(void)
{
    static uint32_t before;
    const uint32_t now =
        checksum(0, SIM_SRAM_BYTES) + checksum(SIM_GLOBALS_AT, sim_program.globals_end);
    const bool changed = now != before;
    before = now;
    return changed;
}

bool sim_progress_tick(bool is_spinning)
{
    static bool was_spinning;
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
    sim_add(&progress->moves, memory_has_changed());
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
