/* Every PE draws a ticket from PE 0. No two may get the same one. */
#include <shmem.h>
#include <stdio.h>

int main(void)
{
    static int next_ticket;
    static int holders; /* of the ticket with this PE's number */
    shmem_init();

    const int ticket = shmem_int_atomic_fetch_inc(&next_ticket, 0);
    shmem_int_atomic_inc(&holders, ticket);
    shmem_barrier_all();
    if (holders != 1) {
        fprintf(stderr, "ticket %d has %d holders\n", shmem_my_pe(), holders);
        shmem_global_exit(1);
    }

    shmem_finalize();
    return 0;
}
