/* Exit handlers. A program that registers none does not link this file. */
#include <stdlib.h>

#include "libshmem/port/epiphany/chip.h"

enum {
    MOST_HANDLERS = 32 /* the least that C allows */
};

static void (*handlers[MOST_HANDLERS])(void);
static int handler_count;

int atexit(void (*handler)(void))
{
    if (handler_count == MOST_HANDLERS)
        return -1;
    handlers[handler_count++] = handler;
    return 0;
}

void chip_run_exit_handlers(void)
{
    while (handler_count > 0)
        handlers[--handler_count]();
}
