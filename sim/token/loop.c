#include "sim/token/loop.h"

#include <string.h>

enum {
    /* The parity flag of a counter in memory never gives the same pattern three times running. */
    FEWEST_TURNS = 3,
    FEWEST_GROWTHS = FEWEST_TURNS - 1,
    RECURRING_PART = 4, /* one state in this many */
};

/* A trace, and what counts in each step beside its place in the code. */
struct view {
    const struct sim_loop_step *steps;
    size_t count;
    enum {
        NOTHING,
        STATE,
        GROWTH /* of the registers, since `lag` steps before */
    } compares;
    size_t lag;
};

static uint64_t value_at(const struct view *view, size_t index)
{
    const struct sim_loop_step *const step = &view->steps[index];
    return view->compares == STATE    ? step->registers + step->flags
           : view->compares == GROWTH ? step->registers - (step - view->lag)->registers
                                      : 0;
}

static bool is_same(const struct view *view, size_t a, size_t b)
{
    return view->steps[a].pc == view->steps[b].pc && view->steps[a].stack == view->steps[b].stack &&
           value_at(view, a) == value_at(view, b);
}

/* The shortest period of the whole trace, by the failure function of Knuth, Morris and Pratt. */
static size_t period_of(const struct view *view, size_t turns, uint32_t *border)
{
    border[0] = 0;
    for (size_t i = 1; i < view->count; i++) {
        uint32_t length = border[i - 1];
        while (length > 0 && !is_same(view, i, length))
            length = border[length - 1];
        border[i] = length + is_same(view, i, length);
    }
    const size_t period = view->count - border[view->count - 1];
    return period * turns <= view->count ? period : 0;
}

/* The first step that is the same as this one, by a hash table of twice the trace's length. */
static size_t first_like(const struct view *view, size_t index, uint32_t *table)
{
    const size_t size = 2 * view->count;
    const uint64_t hash =
        (view->steps[index].pc + value_at(view, index)) * UINT64_C(0x9e3779b97f4a7c15);
    size_t slot = (size_t)(hash >> 32) % size;
    while (table[slot] && !is_same(view, table[slot] - 1, index))
        slot = (slot + 1) % size;
    if (!table[slot])
        table[slot] = (uint32_t)index + 1;
    return table[slot] - 1;
}

static bool recurs(const struct view *view, uint32_t *table)
{
    size_t repeats = 0;
    memset(table, 0, 2 * view->count * sizeof *table);
    for (size_t i = 0; i < view->count; i++)
        repeats += first_like(view, i, table) != i;
    return repeats * RECURRING_PART >= view->count;
}

/* For two visits to one instruction: whether the steps from `a` on sort before those from `b`. */
static bool sorts_before(const struct view *view, size_t period, size_t a, size_t b)
{
    for (const size_t end = a + period; a < end; a++, b++) {
        if (view->steps[a].pc != view->steps[b].pc)
            return view->steps[a].pc < view->steps[b].pc;
        if (value_at(view, a) != value_at(view, b))
            return value_at(view, a) < value_at(view, b);
    }
    return false;
}

/*
 * The instruction that runs least often, then the outermost, then the lowest. A loop that looks at
 * another neighbour in each round visits it many times, and must always be stopped at the same one.
 */
static size_t head_of(const struct view *view, size_t period, uint32_t *scratch)
{
    const struct view places = {view->steps, period, NOTHING, 0};
    uint32_t *const visits = scratch + 2 * period;
    memset(scratch, 0, 3 * period * sizeof *scratch);
    for (size_t i = 0; i < period; i++)
        visits[first_like(&places, i, scratch)]++;
    size_t head = 0;
    for (size_t i = 1; i < period; i++) {
        const struct sim_loop_step *const step = &view->steps[i], *const best = &view->steps[head];
        const uint32_t often = visits[first_like(&places, i, scratch)];
        const uint32_t fewest = visits[first_like(&places, head, scratch)];
        if (often != fewest              ? often < fewest
            : step->stack != best->stack ? step->stack > best->stack
            : step->pc != best->pc       ? step->pc < best->pc
                                         : sorts_before(view, period, i, head))
            head = i;
    }
    return head;
}

static bool flags_repeat(const struct sim_loop_step *trace, size_t count, size_t period)
{
    for (size_t i = period; i < count; i++)
        if (trace[i].flags != trace[i - period].flags)
            return false;
    return true;
}

struct sim_loop sim_loop_find(const struct sim_loop_step *trace, size_t count, uint32_t *scratch)
{
    const struct view states = {trace, count, STATE, 0};
    size_t period = period_of(&states, FEWEST_TURNS, scratch);
    if (period)
        return (struct sim_loop){.period = period, .head = head_of(&states, period, scratch)};
    const size_t lag = period_of(&(struct view){trace, count, NOTHING, 0}, FEWEST_TURNS, scratch);
    const struct view growth = {trace + lag, count - lag, GROWTH, lag};
    period = lag ? period_of(&growth, FEWEST_GROWTHS, scratch) : 0;
    if (!period)
        return (struct sim_loop){.recurs = recurs(&states, scratch)};
    return (struct sim_loop){.period = period,
                             .head = (lag + head_of(&growth, period, scratch)) % period,
                             .counts = true,
                             .tests = !flags_repeat(trace, count, period)};
}
