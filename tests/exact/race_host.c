/* race_host CASE [fixed]: a host of race.c. What it stores through a pointer to SRAM is unseen. */
#include <e-hal.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "race_mailbox.h"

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
static void in_turn(void)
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

static void early_read(void)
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

static void late_write(void)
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
static void other_signal(void)
{
    start(DOUBLE, 2);
    e_write(&group, 0, 0, AT(data), copy.data, sizeof copy.data); /* after its start */
    e_signal(&group, 0, fixed ? 0 : 1);
    go_unseen();
    await(0);
}

static void last_moment(void)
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
static void halting(void)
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

static void whole_mailbox(void)
{
    start(DOUBLE, 1);
    go(0);
    while (!copy.finished)
        e_read(&group, 0, 0, MAILBOX_AT, &copy, sizeof copy);
}

/* It waits unseen, so that its one look finds the word set. The small reads only fill the time. */
static void flag_array(void)
{
    start(DOUBLE, 1);
    go(0);
    while (*(volatile int *)((char *)group.core[0][0].mems.base + AT(data)) == copy.data[0])
        e_read(&group, 0, 0, COUNT_AT, &copy.task, sizeof copy.task);
    e_read(&group, 0, 0, AT(data), copy.data, sizeof copy.data);
}

static void long_write(void)
{
    start(DOUBLE_SPINNING, 1);
    copy.data[1] = 1;
    e_write(&group, 0, 0, AT(data), copy.data, sizeof copy.data);
    await(0);
}

static void pointers_to_dram(void)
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
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"in_turn", in_turn},
                 {"early_read", early_read},
                 {"late_write", late_write},
                 {"other_signal", other_signal},
                 {"last_moment", last_moment},
                 {"long_write", long_write},
                 {"flag_array", flag_array},
                 {"halting", halting},
                 {"whole_mailbox", whole_mailbox},
                 {"pointers_to_dram", pointers_to_dram}};
    fixed = argc > 2;
    if (argc < 2 || e_init(NULL) != E_OK || e_open(&group, 0, 0, 1, 2) != E_OK)
        return 1;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(cases[i].name, argv[1]) == 0) {
            cases[i].run();
            return e_finalize();
        }
    return 1;
}
