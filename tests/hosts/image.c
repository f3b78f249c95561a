/*
 * Stands in for an `oshcc --hardware` image: it speaks the chip's side of the mailbox. ENDING in
 * the environment says what its last PE does: "fail", "end-all", or "hang".
 */
#include <e-lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "libshmem/port/epiphany/mailbox.h"

enum {
    LINES = 200 /* several times what the ring holds */
};

static volatile struct mailbox *const mailbox = (volatile struct mailbox *)MAILBOX_ADDRESS;

static void send(unsigned pe, enum mailbox_stream stream, const char *text)
{
    volatile struct mailbox_counts *counts = &mailbox->counts[pe][stream];
    for (; *text; text++) {
        while (counts->written - counts->taken == MAILBOX_TEXT_BYTES)
            usleep(100);
        mailbox->text[pe][stream][counts->written % MAILBOX_TEXT_BYTES] = *text;
        counts->written++;
    }
}

int main(void)
{
    const e_group_config_t *group = &e_group_config;
    const unsigned pe = group->core_row * group->group_cols + group->core_col;
    const unsigned last = group->group_rows * group->group_cols - 1;
    const char *ending = getenv("ENDING");
    if (mailbox->listening != MAILBOX_LISTENING)
        abort();
    for (int i = 0; i < LINES && !ending; i++) {
        char line[32];
        snprintf(line, sizeof line, "PE %u line %d\n", pe, i);
        send(pe, MAILBOX_STDOUT, line);
    }
    if (pe == last)
        send(pe, MAILBOX_STDERR, ending ? "last words\n" : "unfinished");
    if (!ending)
        mailbox->exit[pe] = MAILBOX_EXITED;
    else if (pe == last && strcmp(ending, "fail") == 0)
        mailbox->exit[pe] = MAILBOX_EXITED | 9;
    else if (pe == last && strcmp(ending, "end-all") == 0)
        mailbox->exit[pe] = MAILBOX_EXITED | MAILBOX_ENDS_JOB;
    for (;;)
        __asm__ __volatile__("idle");
}
