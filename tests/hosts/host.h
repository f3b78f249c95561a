/* How the tests' hosts give core.c its orders. */
#ifndef TESTS_HOSTS_HOST_H
#define TESTS_HOSTS_HOST_H

#include <e-hal.h>
#include <e-loader.h>
#include <stddef.h>

#include "tests/expect.h"
#include "tests/hosts/order.h"

#define CORE_PROGRAM "core.elf"

static inline void give(e_epiphany_t *dev, unsigned core, enum task task, uint32_t argument)
{
    const struct order order = {.task = task, .argument = argument};
    EXPECT_EQ(e_write(dev, core / dev->cols, core % dev->cols, ORDER_AT, &order, sizeof order),
              sizeof order);
}

static inline struct order look(e_epiphany_t *dev, unsigned core)
{
    struct order order;
    EXPECT_EQ(e_read(dev, core / dev->cols, core % dev->cols, ORDER_AT, &order, sizeof order),
              sizeof order);
    return order;
}

static inline struct order answer(e_epiphany_t *dev, unsigned core)
{
    while (!look(dev, core).done)
        continue;
    return look(dev, core);
}

/* Each core's argument is its number. */
static inline void load_all(e_epiphany_t *dev, enum task task)
{
    EXPECT_EQ(e_load_group(CORE_PROGRAM, dev, 0, 0, dev->rows, dev->cols, E_FALSE), E_OK);
    for (unsigned core = 0; core < dev->num_cores; core++)
        give(dev, core, task, core);
}

static inline void start_all(e_epiphany_t *dev, enum task task)
{
    load_all(dev, task);
    EXPECT_EQ(e_start_group(dev), E_OK);
}

static inline void await_exit(e_epiphany_t *dev, unsigned core)
{
    for (uint32_t halted = 0; !(halted & 1);)
        EXPECT_EQ(e_read(dev, core / dev->cols, core % dev->cols, E_REG_DEBUGSTATUS, &halted, 4),
                  4);
}

#endif
