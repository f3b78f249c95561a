/*
 * Programs of e-lib on 4 cores. The first argument picks one. Each of the first kind has a bug that
 * some seed must show, unless there is a second argument; the rest must pass under every seed.
 */
#include "tests/exact/core.h"
#include "tests/named_cases.h"

enum {
    CORES = 4,
    WORDS = 64,
    ROUNDS = 5
};

#define DRAM ((volatile int *)0x8f100000)

static volatile int data, flag, counter, ticks;
static int from[WORDS] ALIGN(8);
static volatile int to[WORDS] ALIGN(8);
static e_dma_desc_t descriptor;
static e_mutex_t mutex;
static unsigned me;
static bool is_fixed;

static volatile int *word_on(unsigned core, const volatile int *address)
{
    return on_core(core, address);
}

static void await(const volatile int *word, int value)
{
    while (*word != value)
        continue;
}

NAMED_CASE(flag_on_another_core)
{
    if (me == 0) {
        *word_on(3, &data) = 42;
        if (is_fixed)
            await(word_on(3, &data), 42);
        *word_on(1, &flag) = 1;
    } else if (me == 1) {
        await(&flag, 1);
        EXPECT_EQ(*word_on(3, &data), 42);
    }
}

NAMED_CASE(flag_before_dram)
{
    if (me == 0) {
        DRAM[0] = 42;
        if (is_fixed)
            await(DRAM, 42);
        *word_on(1, &flag) = 1;
    } else if (me == 1) {
        await(&flag, 1);
        EXPECT_EQ(DRAM[0], 42);
    }
}

NAMED_CASE(one_read_back)
{
    if (me != 0)
        return;
    e_write(&e_group_config, &(int){42}, 0, 1, (void *)&data, sizeof data);
    if (is_fixed)
        await(word_on(1, &data), 42);
    EXPECT_EQ(*word_on(1, &data), 42);
}

static void start_dma(volatile void *destination)
{
    for (int i = 0; i < WORDS; i++)
        from[i] = i + 1;
    e_dma_set_desc(E_DMA_0, E_DMA_ENABLE | E_DMA_MASTER | E_DMA_WORD, NULL, 4, 4, WORDS, 1, 4, 4,
                   from, (void *)destination, &descriptor);
    e_dma_start(&descriptor, E_DMA_0);
}

NAMED_CASE(dma_read_early)
{
    start_dma(to);
    while (is_fixed && e_dma_busy(E_DMA_0))
        continue;
    EXPECT_EQ(to[WORDS - 1], WORDS);
}

NAMED_CASE(dma_source_reused)
{
    start_dma(to);
    if (is_fixed)
        e_dma_wait(E_DMA_0);
    from[WORDS - 1] = 0;
    e_dma_wait(E_DMA_0);
    EXPECT_EQ(to[WORDS - 1], WORDS);
}

/* An idle channel has sent its data, which need not have arrived. */
NAMED_CASE(dma_only_sent)
{
    if (me == 0) {
        start_dma(on_core(1, to));
        e_dma_wait(E_DMA_0);
        *word_on(is_fixed ? 1 : 0, &flag) = 1;
    } else if (me == 1) {
        await(word_on(is_fixed ? 1 : 0, &flag), 1);
        EXPECT_EQ(to[WORDS - 1], WORDS);
    }
}

NAMED_CASE(lost_update)
{
    for (int round = 0; round < ROUNDS; round++) {
        if (is_fixed)
            e_mutex_lock(0, 0, &mutex);
        const int next = *word_on(0, &counter) + 1;
        *word_on(0, &counter) = next;
        if (is_fixed)
            e_mutex_unlock(0, 0, &mutex);
        meet();
    }
    EXPECT_EQ(*word_on(0, &counter), CORES * ROUNDS);
}

static void count_tick(void)
{
    counter++;
    ticks++;
}

static void attach(e_irq_type_t irq, void (*handler)(void))
{
    e_irq_attach(irq, handler);
    e_irq_mask(irq, E_FALSE);
    e_irq_global_mask(E_FALSE);
}

/* The handler may come between the load and the store of an increment. */
NAMED_CASE(unmasked_update)
{
    attach(E_USER_INT, count_tick);
    meet();
    if (me == 0)
        e_irq_set(0, 1, E_USER_INT);
    if (me != 1)
        return;
    int added = 0;
    for (; !ticks; added++) {
        e_irq_global_mask(is_fixed);
        counter++;
        e_irq_global_mask(E_FALSE);
    }
    EXPECT_EQ(counter, added + 1);
}

struct message {
    int words[6];
};

static struct message inbox;

/* Stores to one core keep their order, however they are made, even one of what was there. */
NAMED_CASE(one_target)
{
    const unsigned right = (me + 1) % CORES, left = (me + CORES - 1) % CORES;
    for (int round = 1; round <= ROUNDS; round++) {
        static struct message outbox;
        outbox.words[5] = round * CORES + (int)me;
        *word_on(right, &data) = 7;
        *word_on(right, &data) = 0;
        *(struct message *)on_core(right, &inbox) = outbox;
        memcpy(on_core(right, to), &outbox, sizeof outbox);
        *word_on(right, &flag) = round;
        await(&flag, round);
        EXPECT_EQ(data, 0);
        EXPECT_EQ(inbox.words[5], round * CORES + (int)left);
        EXPECT_EQ(to[5], round * CORES + (int)left);
        meet();
    }
}

/* By the time that the reads come to its end, that has landed too. */
NAMED_CASE(dma_read_back_in_order)
{
    start_dma(on_core(me + 1, to));
    e_dma_wait(E_DMA_0);
    for (int i = 0; i < WORDS / 2; i++)
        EXPECT_EQ(*word_on(me + 1, &to[i]), i + 1);
    for (int i = 0; i < WORDS; i++)
        EXPECT_EQ(*word_on(me + 1, &to[i]), i + 1);
}

NAMED_CASE(through_a_barrier)
{
    *word_on(me + 1, &data) = 42;
    meet();
    EXPECT_EQ(data, 42);
}

/* Nobody's flag is set before it has been cleared. */
NAMED_CASE(cleared_at_the_start)
{
    flag = 0;
    *word_on(me + 1, &flag) = 1;
    await(&flag, 1);
}

/* Nor if all first wait for one word, as they would for their host's. */
NAMED_CASE(cleared_after_a_word)
{
    if (me == 0) {
        for (volatile int delay = 0; delay < 500; delay++)
            continue;
        DRAM[0] = 1;
    }
    await(DRAM, 1);
    cleared_at_the_start();
}

NAMED_CASE(own_dram)
{
    struct message *const messages = (struct message *)DRAM + 4 * me;
    char *const text = (char *)&messages[2];
    messages[0].words[0] = 5;
    messages[1] = messages[0];
    EXPECT_EQ(messages[1].words[0], 5);
    *(volatile char *)text = 'x';
    snprintf(text, sizeof *messages, "core %u", me % CORES);
    meet();
    EXPECT_EQ(text[0], 'c');
}

static void leave(void)
{
    exit(0);
}

NAMED_CASE(endless_loop)
{
    attach(E_TIMER0_INT, leave);
    e_ctimer_set(E_CTIMER_0, 100000);
    e_ctimer_start(E_CTIMER_0, E_CTIMER_CLK);
    for (;;)
        continue;
}

/* What it prints depends on the order of every step, and on the timers. */
NAMED_CASE(chatter)
{
    attach(E_TIMER1_INT, count_tick);
    e_ctimer_set(E_CTIMER_0, E_CTIMER_MAX);
    e_ctimer_start(E_CTIMER_0, E_CTIMER_CLK);
    for (int round = 0; round < ROUNDS; round++) {
        unsigned spins = 0;
        e_ctimer_set(E_CTIMER_1, 500 * (me + 1));
        e_ctimer_start(E_CTIMER_1, E_CTIMER_CLK);
        start_dma(on_core(me + 1, to));
        for (; ticks == round; spins++)
            ++*word_on(0, &data);
        printf("core %u: %u spins, data %d, timer %u\n", me, spins, *word_on(0, &data),
               e_ctimer_get(E_CTIMER_0));
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc > 1 && find_case(argv[1]));
    me = e_group_config.core_col;
    is_fixed = argc > 2;
    e_barrier_init(barriers, barrier_targets);
    find_case(argv[1])->run();
    return 0;
}
