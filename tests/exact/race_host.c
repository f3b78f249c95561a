/* race_host CASE [fixed]: a host of race.c. What it stores through a pointer to SRAM is unseen. */
#include <e-hal.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "race_mailbox.h"
#include "tests/named_cases.h"

#define AT(member) (MAILBOX_AT + offsetof(struct mailbox, member))

static e_epiphany_t group;
static struct mailbox copy = {.data = {21}};
static bool fixed;

static void start(int task, unsigned cols)
{
    if (e_load_group("race", &group, 0, 0, 1, cols, E_FALSE) != E_OK)
        _exit(1);
    e_write(&group, 0, 0, AT(task), &task, sizeof task);
    e_write(&group, 0, 0, AT(data), copy.data, sizeof copy.data);
    for (unsigned col = 0; col < cols; col++)
        e_start(&group, 0, col);
}

static void go(unsigned col)
{
    e_write(&group, 0, col, AT(go), &(int){1}, sizeof(int));
}

static void go_unseen(void)
{
    *(volatile int *)((char *)group.core[0][0].mems.base + AT(go)) = 1;
}

static void await(unsigned col)
{
    for (int finished = 0; !finished;)
        e_read(&group, 0, col, AT(finished), &finished, sizeof finished);
}

/* When fixed, it waits by polling, then by sleeping; and the second load starts afresh. */
NAMED_CASE(in_turn)
{
    for (int load = 0; load <= fixed; load++) {
        start(COUNT_ONCE, 2);
        if (fixed)
            go(0);
        if (fixed && load == 0)
            await(0);
        while (fixed && !*(volatile int *)((char *)group.core[0][0].mems.base + AT(finished)))
            usleep(1000);
        if (fixed && load == 1)
            usleep(1);
        go(1);
        if (!fixed)
            go_unseen();
        await(0);
        await(1);
    }
}

NAMED_CASE(early_read)
{
    start(DOUBLE, 1);
    if (fixed) {
        go_unseen();
        await(0);
    }
    e_read(&group, 0, 0, AT(data), copy.data, sizeof copy.data); /* too early */
    go_unseen();
    await(0);
}

NAMED_CASE(late_write)
{
    start(DOUBLE_UNMARKED, 1);
    e_write(&group, 0, 0, AT(data), copy.data, sizeof copy.data); /* too late */
    if (fixed)
        go(0);
    else
        go_unseen();
    await(0);
}

/* Signalling another core tells this one nothing. */
NAMED_CASE(other_signal)
{
    start(DOUBLE, 2);
    e_write(&group, 0, 0, AT(data), copy.data, sizeof copy.data); /* after its start */
    e_signal(&group, 0, fixed ? 0 : 1);
    go_unseen();
    await(0);
}

NAMED_CASE(last_moment)
{
    start(COUNT_AT_THE_END, 1);
    go(0);
    await(0);
    if (fixed)
        e_read(&group, 0, 0, COUNT_AT, copy.data, sizeof(int));
    else
        e_write(&group, 0, 0, COUNT_AT, copy.data, sizeof copy.data); /* at the end */
}

/* The core is most often stopped within a hook. */
NAMED_CASE(halting)
{
    start(COUNT_FOR_EVER, 1);
    go(0);
    for (int round = 0; round < 20; round++) {
        e_halt(&group, 0, 0);
        e_write(&group, 0, 0, AT(data), (int[4]){0}, sizeof(int[4]));
        e_resume(&group, 0, 0);
        for (int count = 0; count < 2;)
            e_read(&group, 0, 0, AT(data), &count, sizeof count);
    }
}

NAMED_CASE(whole_mailbox)
{
    start(DOUBLE, 1);
    go(0);
    while (!copy.finished)
        e_read(&group, 0, 0, MAILBOX_AT, &copy, sizeof copy);
}

/* It waits unseen, so that its one look finds the word set. The small reads only fill the time. */
NAMED_CASE(flag_array)
{
    start(DOUBLE, 1);
    go(0);
    while (*(volatile int *)((char *)group.core[0][0].mems.base + AT(data)) == copy.data[0])
        e_read(&group, 0, 0, COUNT_AT, &copy.task, sizeof copy.task);
    e_read(&group, 0, 0, AT(data), copy.data, sizeof copy.data);
}

NAMED_CASE(long_write)
{
    start(DOUBLE_SPINNING, 1);
    copy.data[1] = 1;
    e_write(&group, 0, 0, AT(data), copy.data, sizeof copy.data);
    await(0);
}

NAMED_CASE(pointers_to_dram)
{
    e_mem_t dram;
    e_alloc(&dram, 0, sizeof copy);
    volatile struct mailbox *const mailbox = dram.base;
    start(DOUBLE_IN_DRAM, 1);
    e_write(&dram, 0, 0, offsetof(struct mailbox, data), copy.data, sizeof copy.data);
    mailbox->go = 1;
    while (!mailbox->finished)
        continue;
    e_read(&dram, 0, 0, offsetof(struct mailbox, data), copy.data, sizeof copy.data);
}

int main(int argc, char **argv)
{
    fixed = argc > 2;
    if (argc < 2 || !find_case(argv[1]) || e_init(NULL) != E_OK ||
        e_open(&group, 0, 0, 1, 2) != E_OK)
        return 1;
    find_case(argv[1])->run();
    return e_finalize();
}
