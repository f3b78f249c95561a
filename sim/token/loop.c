#include "sim/token/loop.h"

enum {
    /* The parity flag of a counter in memory never gives the same pattern three times running. */
    FEWEST_TURNS = 3
};

static bool is_same(const struct sim_loop_step *a, const struct sim_loop_step *b, bool exactly)
{
    return a->pc == b->pc && a->stack == b->stack &&
           (!exactly || (a->registers == b->registers && a->flags == b->flags));
}

/* The shortest period of the whole trace, by the failure function of Knuth, Morris and Pratt. */
static size_t period_of(const struct sim_loop_step *trace, size_t count, uint32_t *border,
                        bool exactly)
{
    border[0] = 0;
    for (size_t i = 1; i < count; i++) {
        uint32_t length = border[i - 1];
        while (length > 0 && !is_same(&trace[i], &trace[length], exactly))
            length = border[length - 1];
        border[i] = length + is_same(&trace[i], &trace[length], exactly);
    }
    const size_t period = count - border[count - 1];
    return period * FEWEST_TURNS <= count ? period : 0;
}

static bool counts_evenly(const struct sim_loop_step *trace, size_t count, size_t period)
{
    for (size_t i = 2 * period; i < count; i++)
        if (trace[i].registers - trace[i - period].registers !=
            trace[i - period].registers - trace[i - 2 * period].registers)
            return false;
    return true;
}

static uint32_t visits_of(const struct sim_loop_step *trace, size_t period, uintptr_t pc)
{
    uint32_t visits = 0;
    for (size_t i = 0; i < period; i++)
        visits += trace[i].pc == pc;
    return visits;
}

/* The instruction that runs least often, then the outermost, then the lowest. */
static size_t head_of(const struct sim_loop_step *trace, size_t period, uint32_t *visits)
{
    size_t head = 0;
    for (size_t i = 0; i < period; i++) {
        const struct sim_loop_step *const step = &trace[i], *const best = &trace[head];
        visits[i] = visits_of(trace, period, step->pc);
        if (visits[i] != visits[head]    ? visits[i] < visits[head]
            : step->stack != best->stack ? step->stack > best->stack
            : step->pc != best->pc       ? step->pc < best->pc
                                         : step->registers < best->registers)
            head = i;
    }
    return head;
}

struct sim_loop sim_loop_find(const struct sim_loop_step *trace, size_t count, uint32_t *scratch)
{
    struct sim_loop loop = {.period = period_of(trace, count, scratch, true)};
    if (loop.period == 0) {
        loop.counts = true;
        loop.period = period_of(trace, count, scratch, false);
    }
    if (loop.period == 0 || !counts_evenly(trace, count, loop.period))
        return (struct sim_loop){0};
    loop.head = head_of(trace, loop.period, scratch);
    return loop;
}
