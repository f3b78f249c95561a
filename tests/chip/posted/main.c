/* Usage: posted [SCENARIO SEEDS]. Runs it under each seed; with no arguments, lists them. */
#include "tests/chip/posted/scenario.h"

int me, pes, left, right;
static const struct named_case *chosen;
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
    for (const struct named_case *each = named_cases; argc != 3 && each < named_cases_end; each++)
        puts(each->name);
    if (argc != 3 || !(chosen = find_case(argv[1])))
        return argc == 1 ? 0 : 2;

    on_exit(name_seed, NULL);
    for (seed = 1; seed <= atol(argv[2]); seed++)
        network_run(program, 1 + (int)(seed % NETWORK_MOST_PES), (uint64_t)seed);
    return 0;
}
