/* Starts core.elf on four cores with an order, and polls until they are done. See hosts.test. */
#include <e-hal.h>
#include <e-loader.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/reports/order.h"

static void start(e_epiphany_t *group, unsigned row, enum order order)
{
    const uint32_t words[] = {order, 0};
    e_open(group, row, 0, 2, 2);
    e_load_group("core.elf", group, 0, 0, 2, 2, E_FALSE);
    for (unsigned core = 0; core < 4; core++)
        e_write(group, core / 2, core % 2, ORDER_AT, words, sizeof words);
    if (order != NEVER_STARTED)
        e_start_group(group);
}

int main(int argc, char **argv)
{
    e_epiphany_t group, other;
    e_mem_t buffer;
    e_init(NULL);
    e_alloc(&buffer, 0, sizeof(uint32_t));
    start(&group, 0, (enum order)strtol(argv[1], NULL, 10));
    const char *const habit = argc > 2 ? argv[2] : "";
    if (strcmp(habit, "other") == 0)
        start(&other, 2, KEEP_TIME);
    if (strcmp(habit, "sleep") == 0)
        sleep(1000);
    /* clang-format off */
    while (strcmp(habit, "pointer") == 0 && !*(volatile uint32_t *)buffer.base) usleep(2000);
    /* clang-format on */
    for (uint32_t done = 0; !done; usleep(strcmp(habit, "slowly") == 0 ? 500000 : 2000))
        e_read(&group, 1, 0, DONE_AT, &done, sizeof done);
    return 0;
}
