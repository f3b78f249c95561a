/* Every core makes the same survivable mistake, unless its host says otherwise, and says when it is
 * done. */
#include <shmem.h>

#include "tests/findings/mailbox.h"

static long cells[4];

int main(void)
{
    volatile struct mailbox *mailbox = (struct mailbox *)MAILBOX;
    shmem_init();
    long *sums = cells + (mailbox->fixed ? 2 : 1);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, sums, cells, 2); /* overlap */
    mailbox->done = 1;
    return 0;
}
