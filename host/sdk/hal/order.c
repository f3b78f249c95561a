/* The order that a host gives to its cores' accesses, for --race. */
#include "sim/segment/order.h"

#include "host/sdk/hal/hal.h"

/* Hosts wait for their cores by sleeping, so that counts as a read. The board may be closed then.
 */
static bool has_slept;

static void for_each_core(void (*action)(struct sim_order *order))
{
    const struct sim_header *const header = hal_board.segment.header;
    for (uint32_t row = 0; row < header->rows; row++)
        for (uint32_t col = 0; col < header->cols; col++)
            action((void *)(hal_window(sim_slot_at(header, row, col)) + SIM_ORDER_AT));
}

static void note_progress(struct sim_order *order)
{
    sim_time_raise(&order->host_read_at, sim_order_tick(order));
}

static void pass_on_progress(struct sim_order *order)
{
    sim_time_raise(&order->ordered_until, sim_time_load(&order->host_read_at));
}

void hal_order_after_read(void)
{
    for_each_core(note_progress);
}

void hal_order_after_sleep(void)
{
    __atomic_store_n(&has_slept, true, __ATOMIC_RELAXED);
}

void hal_order_before_write(void)
{
    if (__atomic_exchange_n(&has_slept, false, __ATOMIC_RELAXED))
        hal_order_after_read();
    for_each_core(pass_on_progress);
}
