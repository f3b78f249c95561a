/*
 * Runs core.elf on two workgroups in turn, and waits for each. Any argument corrects the cores.
 * With COUNT set, it prints numbers as fast as it can while it waits.
 */
#include <e-hal.h>
#include <e-loader.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/findings/mailbox.h"

int main(int argc, char **argv)
{
    (void)argv;
    e_init(NULL);
    for (unsigned row = 0; row < 2; row++) {
        e_epiphany_t group;
        struct mailbox mailbox = {.fixed = argc > 1};
        e_open(&group, row, 0, 1, 1);
        if (e_load("core.elf", &group, 0, 0, E_FALSE) != E_OK)
            return 1;
        e_write(&group, 0, 0, MAILBOX, &mailbox, sizeof mailbox);
        e_start(&group, 0, 0);
        for (long number = 1; getenv("COUNT"); number++) {
            printf("%ld\n", number);
            fflush(stdout);
        }
        while (!mailbox.done) {
            usleep(1000);
            e_read(&group, 0, 0, MAILBOX, &mailbox, sizeof mailbox);
        }
        e_close(&group);
    }
    e_finalize();
    return 0;
}
