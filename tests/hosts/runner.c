/* The cores of sleeper.c. Each sets its result to 1 when it is done, and then spins. */
#include <e-lib.h>
#include <stdbool.h>

#include "tests/clock.h"
#include "tests/hosts/runner.h"

enum {
    CORES = 16
};

#define WORD(address) (*(volatile unsigned *)(address))

static volatile unsigned *word_of(unsigned core, unsigned address)
{
    return e_get_global_address(core / 4, core % 4, (void *)address);
}

static void meet(void)
{
    static volatile e_barrier_t arrived[CORES], *targets[CORES];
    e_barrier_init(arrived, targets);
    for (int round = 0; round < ROUNDS; round++)
        e_barrier(arrived, targets);
}

/* The token goes against the order in which the cores were started. */
static void pass_token(unsigned me)
{
    static volatile unsigned round;
    volatile unsigned *next = word_of((me + CORES - 1) % CORES, FLAG_AT);
    if (me == 0)
        *next = 1;
    for (round = 0; round < ROUNDS; round++) {
        while (!WORD(FLAG_AT))
            continue;
        WORD(FLAG_AT) = 0;
        *next = 1;
    }
}

static void work(void)
{
    const long long end = nanoseconds(CLOCK_PROCESS_CPUTIME_ID) + WORK_MS * 1000000LL;
    while (nanoseconds(CLOCK_PROCESS_CPUTIME_ID) < end)
        for (volatile int step = 0; step < 20000; step++)
            continue;
}

static void count(void)
{
    int step;
    volatile int array[256];
    for (step = array[0] = 0; step < 500000; step++)
        continue;
}

/* Right only if the first core clears its table before any other has signed in. */
static void check_in(unsigned me, volatile unsigned table[CORES])
{
    while (!WORD(e_emem_config.base))
        continue;
    for (unsigned core = 0; core < CORES; core++)
        table[core] = 0;
    *word_of(0, (unsigned)&table[me]) = 1;
    for (unsigned core = 0; me == 0 && core < CORES; core++)
        while (!table[core])
            continue;
}

static bool all_answer_in_time(void)
{
    for (unsigned core = 1; core < CORES; core++) {
        *word_of(core, FLAG_AT) = 1;
        e_wait(E_CTIMER_0, 20000);
        if (*word_of(core, RESULT_AT) != 1)
            return false;
    }
    return true;
}

int main(void)
{
    const unsigned me = e_group_config.core_row * 4 + e_group_config.core_col;
    const enum game game = WORD(GAME_AT);
    if (game == BARRIERS)
        meet();
    if (game == RING)
        pass_token(me);
    if (game == WORK)
        work();
    if (game == COUNT)
        count();
    if (game == PAUSE)
        e_wait(E_CTIMER_0, WORK_MS * 600000);
    if (game == ASK && me == 0 && !all_answer_in_time())
        return 1;
    while (game == ASK && me != 0 && !WORD(FLAG_AT))
        continue;
    static volatile unsigned in_globals[CORES];
    volatile unsigned on_stack[CORES];
    if (game == CHECK_IN || game == CHECK_IN_ON_STACK)
        check_in(me, game == CHECK_IN ? in_globals : on_stack);
    while (WORD(GAME_AT) == ECHO)
        WORD(RESULT_AT) = WORD(FLAG_AT);
    while (WORD(GAME_AT) == ENDLESS)
        WORD(RESULT_AT)++;
    WORD(RESULT_AT) = 1;
    for (;;)
        continue;
}
