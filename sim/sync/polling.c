#include "sim/sync/polling.h"

enum {
    PATIENCE = 8192,
    REPEAT_COST = PATIENCE / 32,
    /* How many yields in a row may change nothing, before each further one halves that cost. */
    FIRST_CREDIT = 8,
    CREDIT_PER_PE = 16, /* once one has paid: a token may have to pass every PE first */
};

SIM_THREAD_LOCAL struct sim_polling sim_polling = {.repeat_cost = REPEAT_COST};

/* Three reads in a row come here: the yield is between the second and the third. */
static SIM_THREAD_LOCAL struct {
    enum {
        NOTE_FINDING,
        YIELD,
        JUDGE
    } step;
    uint64_t finding;
    int32_t credit;
} yields = {.credit = FIRST_CREDIT};

/* A yield amid repeats has paid if the very next read finds something else, or has moved on. */
static void judge_yield(bool has_paid)
{
    if (has_paid) {
        yields.credit = CREDIT_PER_PE * sim_self.pes;
        sim_polling.repeat_cost = REPEAT_COST;
    } else if (yields.credit > 0) {
        yields.credit--;
    } else {
        sim_polling.repeat_cost /= 2;
    }
}

/* A tool at the port, such as the scheduler, hears of every yield, and none is judged. */
void sim_polling_lose_patience(void)
{
    const bool repeats = sim_polling.last == yields.finding;
    yields.finding = sim_polling.last;
    if (yields.step == JUDGE) {
        judge_yield(!repeats);
        yields.step = NOTE_FINDING;
    } else if (yields.step == NOTE_FINDING && sim_self.oversubscribed && !sim_self.hooked) {
        yields.step = YIELD;
    } else {
        yields.step = yields.step == YIELD && repeats ? JUDGE : NOTE_FINDING;
        sim_idle();
    }
    sim_polling.patience = yields.step == NOTE_FINDING ? PATIENCE : 0;
}
