/* Races between cores, for --race. With a second argument, each case is its corrected twin. */
#include <signal.h>
#include <unistd.h>

#include "sim/segment/launch.h"
#include "tests/exact/core.h"
#include "tests/exact/race_mailbox.h"

static bool fixed;
static int count, data[16] ALIGN(8), copy[16] ALIGN(8);
static char marks[64];
static volatile int flag;
static volatile char done[64];
static e_mutex_t mutex;
static e_dma_desc_t descriptor;

static void own_mutex(void)
{
    const unsigned col = fixed ? 0 : e_group_config.core_col;
    for (int i = 0; i < 50; i++) {
        e_mutex_lock(0, col, &mutex);
        ++*(int *)on_core(0, &count);
        e_mutex_unlock(0, col, &mutex);
    }
}

static void barrier(void)
{
    e_write(&e_group_config, copy, 0, (my_number() + 1) % core_count(), data, sizeof data);
    if (fixed)
        meet();
    copy[0] += data[15];
}

/* A token goes along the cores, and the last reads what the first wrote. */
static void relay(void)
{
    int *const shared = (int *)0x8e001000;
    while (my_number() > 0 && !flag)
        continue;
    if (my_number() == 0 && fixed)
        *shared = 7;
    *(volatile int *)on_core(my_number() + 1, &flag) = 1;
    if (my_number() == 0 && !fixed)
        *shared = 8;
    if (my_number() == core_count() - 1)
        count = *shared;
}

/* Core 0 waits until core 1 has gone round its loop a few times. */
static void plain_poll(void)
{
    static int is_ready;
    if (my_number() == 0) {
        while (!flag)
            continue;
        if (fixed)
            *(int *)on_core(1, data) = 7;
        __asm__ volatile("" ::: "memory");
        *(int *)on_core(1, &is_ready) = 1;
        __asm__ volatile("" ::: "memory");
        if (!fixed)
            *(int *)on_core(1, data) = 8;
    } else if (my_number() == 1) {
        for (unsigned looks = 1; !is_ready; looks++) {
            __asm__ volatile("" ::: "memory");
            if (looks == 100)
                *(volatile int *)on_core(0, &flag) = 1;
        }
        count = *data;
    }
}

/* Only at -O0 does a plain load stay in its loop. */
static __attribute__((noinline, optimize("O0"))) void spin_on(const int *word)
{
    while (*word == 0)
        continue;
}

static __attribute__((noinline, optimize("O0"))) void find_zero(const int *word)
{
    do
        word++;
    while (word[-1] != 0); /* searches */
}

/* Core 1 most likely finds the flag set. */
static void first_look(void)
{
    if (my_number() == 0)
        *(int *)on_core(1, data) = 1;
    usleep(20000);
    if (my_number() == 1)
        fixed ? spin_on(data) : find_zero(data);
}

static void same_constant(void)
{
    int *const shared = on_core(0, &count);
    if (fixed)
        *shared = 0;
    else
        *(short *)shared = (short)my_number();
}

static void bytes(void)
{
    memset(on_core(0, &marks[fixed ? my_number() : 0]), 1, 1);
    *(volatile char *)on_core(0, &done[my_number()]) = 1;
    for (unsigned core = 0; my_number() == 0 && core < core_count(); core++) {
        while (!done[core])
            continue;
        count += marks[core];
    }
}

/* Of all the data, a word at a time if `stride` is over 4. */
static void start_dma(e_dma_id_t channel, void *to, unsigned stride)
{
    const unsigned words = sizeof data / stride;
    e_dma_set_desc(channel, E_DMA_ENABLE | E_DMA_MASTER | E_DMA_WORD, NULL, stride, stride, words,
                   1, stride, stride, data, to, &descriptor);
    e_dma_start(&descriptor, channel);
}

static void dma(void)
{
    start_dma(E_DMA_0, copy, 4);
    count = data[3];
    e_dma_wait(fixed ? E_DMA_0 : E_DMA_1);
    count += copy[15];
}

/* The wait that follows the barrier is too late, even if the reader is later still. */
static void dma_barrier(void)
{
    meet();
    start_dma(E_DMA_1, on_core((my_number() + 1) % core_count(), copy), 4);
    while (fixed && e_dma_busy(E_DMA_1))
        continue;
    meet();
    e_dma_wait(E_DMA_1);
    count = copy[7];
}

static void dma_source(void)
{
    start_dma(E_DMA_0, copy, 8);
    if (fixed)
        e_dma_wait(E_DMA_0);
    meet();
    data[14] = 1;
}

/* Nobody waits, but the receiver may poll for the last word before it answers. */
static void dma_flag(void)
{
    data[15] = 1;
    if (my_number() == 0) {
        start_dma(E_DMA_0, on_core(1, copy), 4);
        *(volatile char *)on_core(1, done) = 1;
        while (!flag)
            continue;
        data[0] = 2;
    } else if (my_number() == 1) {
        while (fixed ? !*(volatile int *)&copy[15] : !done[0])
            continue;
        count = copy[3];
        *(volatile int *)on_core(0, &flag) = 1;
    }
}

static void on_message(void)
{
    count = data[0];
    flag = 2;
}

static void by_interrupt(void)
{
    e_irq_attach(E_USER_INT, (sighandler_t)on_message);
    e_irq_mask(E_USER_INT, E_FALSE);
    meet();
    if (my_number() == 0) {
        if (!fixed)
            e_irq_set(0, 1, E_USER_INT);
        *(int *)on_core(1, data) = 5;
        if (fixed)
            e_irq_set(0, 1, E_USER_INT);
    }
    while (my_number() == 1 && flag != 2)
        continue;
}

static __attribute__((noinline)) int load_unmarked(const int *word)
{
    __asm__ volatile("");
    return *word;
}

static void await_the_end(struct mailbox *mailbox)
{
    sigset_t quit;
    sigemptyset(&quit);
    sigaddset(&quit, SIM_QUIT_SIGNAL);
    sigprocmask(SIG_BLOCK, &quit, NULL);
    *(volatile int *)&mailbox->finished = 1;
    while (sigwaitinfo(&quit, NULL) < 0)
        continue;
}

/* Loaded by race_host.c. */
static int hosted(void)
{
    struct mailbox *mailbox = (void *)MAILBOX_AT;
    const int task = mailbox->task;
    if (task == DOUBLE_IN_DRAM)
        mailbox = (void *)0x8e000000;
    if (task == DOUBLE_SPINNING) {
        spin_on(&mailbox->data[1]);
        mailbox->go = 1;
    }
    while (!(task == DOUBLE_UNMARKED ? load_unmarked(&mailbox->go) : *(volatile int *)&mailbox->go))
        __asm__ volatile("" ::: "memory");
    if (task == COUNT_FOR_EVER)
        for (;; mailbox->data[0]++)
            __asm__ volatile("" ::: "memory");
    if (task == COUNT_AT_THE_END)
        await_the_end(mailbox);
    if (task == COUNT_ONCE || task == COUNT_AT_THE_END)
        ++*(int *)on_core(0, (void *)COUNT_AT);
    else
        mailbox->data[0] *= 2;
    __asm__ volatile("" ::: "memory");
    *(volatile int *)&mailbox->finished = 1;
    return 0;
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {CASE(own_mutex),
                                             CASE(barrier),
                                             CASE(relay),
                                             CASE(bytes),
                                             CASE(plain_poll),
                                             CASE(by_interrupt),
                                             CASE(dma),
                                             CASE(dma_barrier),
                                             CASE(dma_source),
                                             CASE(dma_flag),
                                             CASE(first_look),
                                             CASE(same_constant),
                                             {0}};
    fixed = argc > 2;
    return argc > 1 ? run_cases(cases, argv[1]) : hosted();
}
