/* A core's side of the mailbox's text rings. */
#include "libshmem/port/epiphany/chip.h"

/* Copies, because a read of DRAM is slow and may overtake the core's own write. */
static struct mailbox_counts known[MAILBOX_STREAMS];

void chip_write(enum mailbox_stream stream, char character)
{
    volatile struct mailbox *mailbox = chip_mailbox();
    volatile struct mailbox_counts *shared = &mailbox->counts[chip_pe][stream];
    struct mailbox_counts *counts = &known[stream];

    while (counts->written - counts->taken >= MAILBOX_TEXT_BYTES)
        counts->taken = mailbox->listening == MAILBOX_LISTENING ? shared->taken : counts->written;
    mailbox->text[chip_pe][stream][counts->written % MAILBOX_TEXT_BYTES] = character;
    shared->written = ++counts->written;
}
