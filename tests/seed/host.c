/* Has squarer.elf square numbers. The argument says how it waits, or which mistake it makes. */
#include <e-hal.h>
#include <e-loader.h>
#include <pthread.h>
#include <unistd.h>

#include "tests/expect.h"
#include "tests/seed/mailbox.h"

static e_epiphany_t group;
static e_mem_t results;
static const char *manner;

static bool is(const char *name)
{
    return strcmp(manner, name) == 0;
}

static void poke(unsigned core, off_t address, int value)
{
    EXPECT_EQ(e_write(&group, core / 2, core % 2, address, &value, sizeof value), sizeof value);
}

static int peek(void *device, unsigned core, off_t address)
{
    int value = 0;
    EXPECT_EQ(e_read(device, core / 2, core % 2, address, &value, sizeof value), sizeof value);
    return value;
}

static void use_core(unsigned core, int round)
{
    const int input = 10 * round + (int)core;
    unsigned reads = 0;
    if (is("go_first"))
        poke(core, GO_AT, round);
    poke(core, INPUT_AT, input);
    poke(core, GO_AT, round);
    if (is("sleep"))
        usleep(200);
    else if (is("pointer"))
        while (((volatile int *)results.base)[core] != input * input)
            continue;
    else if (!is("no_wait"))
        while (peek(&group, core, DONE_AT) != round)
            reads++;
    EXPECT_EQ(peek(&results, 0, (off_t)(core * sizeof(int))), input * input);
    printf("the host has round %d of core %u, after %u reads\n", round, core, reads);
}

/* A core that polls reacts within microseconds, however busy the others are. */
static void expect_reactions(void)
{
    for (unsigned core = 1; core < CORES; core++) {
        poke(core, INPUT_AT, -1);
        poke(core, GO_AT, 1);
    }
    for (int round = 1; round <= ROUNDS; round++) {
        poke(0, GO_AT, round);
        EXPECT_EQ(peek(&group, 0, SEEN_AT), round);
        while (peek(&group, 0, DONE_AT) != round)
            continue;
        usleep(50);
    }
}

static void *use_in_every_round(void *core)
{
    for (int round = 1; round <= ROUNDS; round++)
        use_core((unsigned)(uintptr_t)core, round);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[CORES];
    manner = argc > 1 ? argv[1] : "poll";
    setvbuf(stdout, NULL, _IOLBF, 0);
    EXPECT_EQ(e_init(NULL), E_OK);
    EXPECT_EQ(e_alloc(&results, RESULTS_OFFSET, CORES * sizeof(int)), E_OK);
    EXPECT_EQ(e_open(&group, 1, 1, 2, 2), E_OK);
    for (int run = is("again") ? 2 : 1; run > 0; run--) {
        EXPECT_EQ(e_reset_group(&group), E_OK);
        EXPECT_EQ(e_load_group("squarer.elf", &group, 0, 0, 2, 2, E_TRUE), E_OK);
        if (is("prompt")) {
            expect_reactions();
            break;
        }
        for (uintptr_t core = 0; core < CORES; core++)
            if (is("threads"))
                EXPECT_EQ(pthread_create(&threads[core], NULL, use_in_every_round, (void *)core),
                          0);
            else
                use_in_every_round((void *)core);
        for (size_t core = 0; is("threads") && core < CORES; core++)
            pthread_join(threads[core], NULL);
    }
    e_close(&group);
    e_finalize();
    return 0;
}
