/* Usage: posted [SCENARIO SEEDS]. Runs it under each seed; with no arguments, lists them. */
#include "tests/chip/posted/scenario.h"

static const struct scenario {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    {"atomics", scenario_atomics},
    {"fetched", scenario_fetched},
    {"locks", scenario_locks},
    {"placed_locks", scenario_placed_locks},
    {"quiet", scenario_quiet},
    {"pointers", scenario_pointers},
    {"signals", scenario_signals},
    {"dma_puts", scenario_dma_puts},
    {"dma_gets", scenario_dma_gets},
    {"barriers", scenario_barriers},
    {"tree_barriers", scenario_tree_barriers},
    {"broadcasts", scenario_broadcasts},
    {"reductions", scenario_reductions},
    {"collectives", scenario_collectives},
    {"teams", scenario_teams},
    {NULL, NULL},
};

int me, pes, left, right;
static const struct scenario *chosen;
static long seed;

void put(uint64_t *dest, uint64_t value, int pe)
{
    osh_put_inline(CTX, dest, &value, 1, pe, WORD);
}

uint64_t get(const uint64_t *source, int pe)
{
    uint64_t value;
    osh_get_inline(CTX, &value, source, 1, pe, WORD);
    return value;
}

uint64_t fetch_op(uint64_t *dest, sim_flags operation, uint64_t value, int pe)
{
    uint64_t old;
    osh_atomic_inline(CTX, dest, (uint64_t[]){value, 0}, &old, pe, WORD | operation);
    return old;
}

void wait_for(const uint64_t *variable, uint64_t least)
{
    osh_wait(variable, SIM_GE, &least, NULL, WORD);
}

static void program(void)
{
    osh_init_once();
    me = osh_my_pe();
    pes = osh_pe_count();
    left = (me + pes - 1) % pes;
    right = (me + 1) % pes;
    chosen->run();
    osh_finalize();
}

static void name_seed(int status, void *unused)
{
    (void)unused;
    if (status != 0)
        fprintf(stderr, "failed under seed %ld, in PE %d of %d\n", seed, me, pes);
}

int main(int argc, char **argv)
{
    for (chosen = scenarios; chosen->name; chosen++) {
        if (argc != 3)
            puts(chosen->name);
        else if (strcmp(chosen->name, argv[1]) == 0)
            break;
    }
    if (!chosen->name)
        return argc == 1 ? 0 : 2;

    on_exit(name_seed, NULL);
    for (seed = 1; seed <= atol(argv[2]); seed++)
        network_run(program, 1 + (int)(seed % NETWORK_MOST_PES), (uint64_t)seed);
    return 0;
}
